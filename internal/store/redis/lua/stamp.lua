-- Returns the store's identity, which becomes ARGV[2] if it is ARGV[1].
local identity = redis.call('GET', KEYS[1])
if identity ~= ARGV[1] then
  return identity
end
redis.call('SET', KEYS[1], ARGV[2])
return ARGV[2]
