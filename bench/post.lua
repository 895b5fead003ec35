-- For wrk: posts one JSON file again and again. Arguments: FILE [TOKEN COUNT]
local left

function init(arguments)
  wrk.method = "POST"
  wrk.body = assert(io.open(arguments[1])):read("*a")
  wrk.headers["Content-Type"] = "application/json"
  if not arguments[2] then
    response = nil -- wrk is faster when it need not keep the answers
    return
  end
  wrk.headers["Authorization"] = "Bearer " .. arguments[2]
  left = tonumber(arguments[3])
end

-- With a count, it ends once that many objects are created.
function response(status, _, body)
  if status == 201 then
    left = left - 1
  elseif status ~= 409 and status ~= 429 then
    io.stderr:write(body)
    os.exit(1)
  end
  if left <= 0 then
    os.exit(0)
  end
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests": %d, "failures": %d, "p50": %d, "p99": %d}', summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50), latency:percentile(99)))
end
