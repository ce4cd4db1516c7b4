-- With the arguments "create PREFIX", each request creates a host volume. With "read ID…", it reads one of those.
-- No two URLs of reads are alike, so no cache helps.
local count, given = os.time() * 1000000, {}

function init(args)
  given = args
end

function request()
  count = count + 1
  if given[1] == "read" then
    return wrk.format("GET", string.format("/v1/volume/host/%s?unique=%.0f", given[math.random(2, #given)], count))
  end
  local body = string.format('{"Volume":{"Name":"%s-%.0f","PluginID":"mkdir"}}', given[2], count)
  return wrk.format("PUT", "/v1/volume/host/create", nil, body)
end
