-- Puts a random number below the argument in place of NUMBER in the path.
local requests = {}

function init(args)
  for number = 0, tonumber(args[1]) - 1 do
    requests[number + 1] = wrk.format("GET", (wrk.path:gsub("NUMBER", number)))
  end
end

function request()
  return requests[math.random(#requests)]
end
