-- Puts a random number below the argument in place of NUMBER in the path. No two URLs are alike, so no cache helps.
local count, size = 0, 1

function init(args)
  size = tonumber(args[1])
  count = os.time() * 1000000
end

function request()
  count = count + 1
  local path = wrk.path:gsub("NUMBER", math.random(size) - 1)
  return wrk.format("GET", string.format("%s&unique=%.0f", path, count))
end
