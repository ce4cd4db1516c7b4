-- Each request creates a new volume. The argument starts its ID.
local count, prefix = 0, ""

function init(args)
  prefix = args[1]
end

function request()
  count = count + 1
  local id = prefix .. "-" .. count
  local body = string.format(
    '{"Volumes":[{"ID":"%s","Name":"%s","PluginID":"sim","RequestedCapabilities":' ..
    '[{"AccessMode":"single-node-writer","AttachmentMode":"file-system"}]}]}', id, id)
  return wrk.format("PUT", "/v1/volume/csi/" .. id .. "/create", nil, body)
end
