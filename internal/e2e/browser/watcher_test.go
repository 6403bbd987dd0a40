package browser

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"planroom/internal/e2e/rig"
)

// watcher collects whatever a page should never do.
type watcher struct {
	origin string

	mu       sync.Mutex
	problems []string
	// excused holds words of the network errors that the test is causing.
	excused []string
}

func (w *watcher) see(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	note := func(format string, args ...any) { w.problems = append(w.problems, fmt.Sprintf(format, args...)) }
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		note("uncaught: %v", e.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		var words []string
		for _, arg := range e.Args {
			words = append(words, string(arg.Value)+arg.Description)
		}
		note("console.%s: %s", e.Type, strings.Join(words, " "))
	case *log.EventEntryAdded:
		if (e.Entry.Level == "error" || e.Entry.Level == "warning") && !w.excuses(e.Entry) {
			note("%s %s: %s %s", e.Entry.Source, e.Entry.Level, e.Entry.Text, e.Entry.URL)
		}
	case *page.EventJavascriptDialogOpening:
		note("a dialog opened: %s %q", e.Type, e.Message)
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, w.origin+"/") {
			note("a request for %s", e.Request.URL)
		}
	}
}

func (w *watcher) excuses(entry *log.Entry) bool {
	says := func(words string) bool { return strings.Contains(entry.Text, words) }
	// A page sends these by itself: its look on a timer, which may fall just after any
	// sign-out or outage, and its note of reading, which a sign-out may overtake.
	unasked := strings.HasSuffix(entry.URL, "/presence") || strings.HasSuffix(entry.URL, "/read") && says("status of 401")
	return entry.Source == "network" && (unasked || slices.ContainsFunc(w.excused, says))
}

// excuse allows the errors that Chromium itself logs for a failed request.
func (w *watcher) excuse(words ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.excused = append(w.excused, words...)
}

func (w *watcher) excuseOutage() { w.excuse("net::ERR_", "WebSocket connection to") }

// take returns the problems so far, and forgets them.
func (w *watcher) take() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	problems := w.problems
	w.problems = nil
	return problems
}

// A silent watcher would pass every test here, so it is made to speak.
func TestWatcherNoticesWhatThePolicyBlocks(t *testing.T) {
	r := newRoom(t)
	r.openHome()
	r.run(`document.body.append(Object.assign(document.createElement("script"), {textContent: "window.ran = true"}));
		console.error("logged");
		setTimeout(() => { throw new Error("thrown") })`)
	var seen string
	rig.Eventually(t, "three problems", func() bool {
		seen += strings.Join(r.watch.take(), "\n")
		return strings.Contains(seen, "Content Security Policy") && strings.Contains(seen, "logged") && strings.Contains(seen, "thrown")
	})
	r.await(`window.ran === undefined`)
}
