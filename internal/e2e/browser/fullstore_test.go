//go:build unix

package browser

import "testing"

func TestAPageSaysThatTheStoreIsFullUntilItIsNot(t *testing.T) {
	r, redis := newRedisRoom(t)
	id := r.review(threeSteps)
	r.watch.excuse("status of 503")
	r.sees("Approve and Exit")

	redis.Do("CONFIG", "SET", "maxmemory", 1)
	r.click("Approve and Exit")
	r.sees("store is full, so this may not have been saved")
	r.open(r.session.URL + "/manage")
	r.sees("Nothing new can be saved")
	r.photograph("full-manage")
	r.open(r.session.URL)
	r.sees("Nothing new can be saved")
	r.photograph("full-session")
	r.stillWaiting(id)

	redis.Do("CONFIG", "SET", "maxmemory", 0)
	r.server.Await("the store has (room) again")
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true})
	r.seesNo("Nothing new can be saved")
}
