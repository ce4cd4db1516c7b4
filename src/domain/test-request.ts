/** Marks a `/v1` request as the test's own, and not one of the tool under test. */
export const TEST_REQUEST_HEADER = 'x-mock-test-request'
