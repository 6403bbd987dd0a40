package browser

import (
	"testing"

	"github.com/chromedp/cdproto/network"
)

func TestTheSessionPageFetchesAtMost60KB(t *testing.T) {
	r := newRoom(t)
	r.review(richPlan)
	// A file that passes through the service worker is reported at its size once unpacked.
	call(r.tab, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	r.open(r.session.URL)
	r.link("live")
	const files = `performance.getEntriesByType("resource").filter(file => /\.(css|js)$/.test(file.name))`
	r.await(files + `.some(file => file.name.endsWith("/socket.js") && file.encodedBodySize > 0)`)
	size := read[int](r.tab, files+`.reduce((sum, file) => sum + file.encodedBodySize, 0)`)
	t.Logf("%d bytes, gzipped", size)
	if size > 60_000 {
		t.Errorf("the page fetched %d bytes of CSS and JavaScript", size)
	}
}
