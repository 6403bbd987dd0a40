package browser

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestMain(m *testing.M) {
	acptest.Serve()
	runTests(m)
}

// chromium is a browser with a new profile, which can reach only loopback.
type chromium struct {
	t   *testing.T
	ctx context.Context
}

func launch(t *testing.T) *chromium {
	t.Helper()
	path := rig.Need(t, "chromium", "chromium-browser", "google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	t.Parallel()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.NoInheritEnv,
		chromedp.Env("HOME="+rig.TempDir(t), "PATH=/usr/bin:/bin"),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		// Otherwise a page that has loaded drops keys and clicks until it is first painted.
		chromedp.Flag("allow-pre-commit-input", true),
		// Chromium's own toolbar and spare renderer cost more than a test does.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start %s: %v", path, err)
	}
	return &chromium{t: t, ctx: ctx}
}

// newTab opens a desktop-sized tab that may talk only to origin. Its pages time presses by the test's clock.
func (c *chromium) newTab(origin string, options ...chromedp.ContextOption) *tab {
	c.t.Helper()
	p := c.newRealTimeTab(origin, options...)
	p.beforeEachPage(clockScript)
	return p
}

func (c *chromium) newRealTimeTab(origin string, options ...chromedp.ContextOption) *tab {
	c.t.Helper()
	p := &tab{t: c.t, watch: &watcher{origin: origin}}
	options = append(options, chromedp.WithListener(p.watch.see), chromedp.WithListener(p.followNavigation))
	ctx, closeTab := chromedp.NewContext(c.ctx, options...)
	p.ctx = ctx
	c.t.Cleanup(closeTab)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1440, 900)); err != nil {
		c.t.Fatalf("open a tab: %v", err)
	}
	call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	c.t.Cleanup(p.report)
	// Most tests read the conversation, so they are of someone who keeps it open.
	p.beforeEachPage(`try { localStorage.conversation ??= "true" } catch {}`)
	return p
}

// newDevice is newTab with cookies of its own, for another person.
func (c *chromium) newDevice(origin string) *tab {
	c.t.Helper()
	return c.newTab(origin, chromedp.WithNewBrowserContext())
}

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
