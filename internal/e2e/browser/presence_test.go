package browser

import (
	"context"
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// hearsLooking reads presence until this many people are looking.
func hearsLooking(t *testing.T, conn *websocket.Conn, want int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	for {
		var frame wire.Presence
		if err := wsjson.Read(ctx, conn, &frame); err != nil {
			t.Fatalf("waiting for %d to look: %v", want, err)
		}
		lookers := slices.DeleteFunc(frame.Watchers, func(w wire.Watcher) bool { return !w.Looking })
		if frame.Type == wire.FramePresence && len(lookers) == want {
			return
		}
	}
}

func TestWatchersSeeEachOtherAcrossReplicasUntilOneDies(t *testing.T) {
	r, redis := newRedisRoom(t)
	other := rig.NewMachine(t).Serve("--redis", redis.URL)
	r.review(threeSteps)
	conn := r.colleague("<b>Reviewer").At(other.URL).Watch(r.path("/ws"))
	r.sees("<b>Reviewer is here")
	r.run(`document.querySelector("#watchers summary").click()`)
	r.sees("away")
	r.photograph("watchers")

	hearsLooking(t, conn, 1)
	r.run(`Object.defineProperty(document, "hidden", {value: true, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`)
	hearsLooking(t, conn, 0)
	r.run(`delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))`)
	hearsLooking(t, conn, 1)
	r.link("live")
	// Three minutes pass at an empty desk. Reconnecting makes the page speak at once.
	r.run(`const now = Date.now; Date.now = () => now() + 180_000; dispatchEvent(new Event("online"))`)
	hearsLooking(t, conn, 0)
	r.press("x")
	hearsLooking(t, conn, 1)

	other.Kill()
	r.seesNo("Reviewer is here")
}
