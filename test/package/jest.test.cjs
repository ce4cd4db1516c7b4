/* global jest, test */
const { startMock } = require('nomad-csi-mock')
const { suite } = require('./suite.cjs')

suite({ startMock, test, fakeTimers: (now) => jest.useFakeTimers({ now }), realTimers: () => jest.useRealTimers() })
