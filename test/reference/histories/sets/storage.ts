import { operationSet } from '../history.ts'
import { emptyStorage, sendAndInspect, storageRequest } from './_storage.ts'

export default operationSet({
  needs: { calls: true },
  length: 50,
  operation: storageRequest,
  perform: sendAndInspect,
  end: emptyStorage,
})
