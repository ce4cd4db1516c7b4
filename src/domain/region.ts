/** The region that every server has, and that a request without one means. */
export const HOME_REGION: string = 'global'
