package browser

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestMain(m *testing.M) {
	overlapWaits()
	acptest.Serve()
	runTests(m)
}

// overlapWaits runs more tests at once than there are cores, unless -parallel says otherwise.
// A test leaves its core idle while it waits for a reply, a reconnection or a timer.
func overlapWaits() {
	_ = flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+2))
}

// chromium is a browser with a new profile, which can reach only loopback. Its first tab starts it.
type chromium struct {
	t *testing.T
	// ctx is that of the first tab, once there is one.
	ctx     context.Context
	started bool
}

// launch returns Chromium's headless shell if that is installed, and otherwise the whole browser.
// The shell has the same engine, and takes half the time since it has no toolbar to draw.
func launch(t *testing.T) *chromium {
	t.Helper()
	if path, err := exec.LookPath("chromium-headless-shell"); err == nil {
		return launchProgram(t, path)
	}
	return launchWhole(t)
}

// launchWhole is launch for a test of what the shell lacks: notifications, installing an app, and the cache behind Back.
func launchWhole(t *testing.T) *chromium {
	t.Helper()
	return launchProgram(t, rig.Need(t, "chromium", "chromium-browser", "google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"))
}

func launchProgram(t *testing.T, path string) *chromium {
	t.Helper()
	t.Parallel()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.NoInheritEnv,
		chromedp.Env("HOME="+rig.TempDir(t), "PATH=/usr/bin:/bin"),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Otherwise a page that has loaded drops keys and clicks until it is first painted.
		chromedp.Flag("allow-pre-commit-input", true),
		// Chromium's own toolbar and spare renderer cost more than a test does.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
		// The network needs no process of its own. Drawing keeps one: with --in-process-gpu, about one start in 600 crashes.
		chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
		// No page lives long enough to repay V8's optimising compilers.
		chromedp.Flag("js-flags", "--no-maglev --no-turbofan"),
		// Only this much of a page is painted: see setViewport.
		chromedp.WindowSize(64, 64),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	return &chromium{t: t, ctx: allocator}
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
	p.ctx = c.attach(append(options, chromedp.WithListener(p.watch.see), chromedp.WithListener(p.followNavigation))...)
	c.t.Cleanup(p.report)
	// These keep chromedp's own copy of each page up to date, which no test reads.
	call(p, css.Disable, cdp.Empty{})
	call(p, dom.Disable, cdp.Empty{})
	call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.setViewport(1440, 900)
	// Most tests read the conversation, so they are of someone who keeps it open.
	p.beforeEachPage(`try { localStorage.conversation ??= "true" } catch {}`)
	return p
}

// attach returns the context of a blank tab. The first is the one that Chromium starts with, which saves a renderer.
func (c *chromium) attach(options ...chromedp.ContextOption) context.Context {
	c.t.Helper()
	ctx, closeTab := chromedp.NewContext(c.ctx, options...)
	c.t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		c.t.Fatalf("open a tab in Chromium: %v", err)
	}
	if !c.started {
		c.ctx, c.started = ctx, true
	}
	return ctx
}

// newDevice is newTab with cookies of its own, for another person.
func (c *chromium) newDevice(origin string) *tab {
	c.t.Helper()
	if !c.started {
		c.attach() // only a running browser can make another set of cookies
	}
	return c.newTab(origin, chromedp.WithNewBrowserContext())
}

// newPhone is newDevice with a phone's screen.
func (c *chromium) newPhone(origin string) *tab {
	c.t.Helper()
	p := c.newDevice(origin)
	p.onPhone()
	return p
}
