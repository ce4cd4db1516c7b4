import { operationSet } from '../history.ts'
import { emptyStorage, sendAndInspect, startBarePlugin, storageRequest } from './_storage.ts'

export default operationSet({
  needs: { calls: true },
  length: 50,
  operation: storageRequest,
  begin: startBarePlugin,
  perform: sendAndInspect,
  end: emptyStorage,
})
