package browser

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

// tab is a page in Chromium. Its methods wait for what they need, and end the test if it never comes.
type tab struct {
	t     *testing.T
	ctx   context.Context
	watch *watcher
	// leaving is set from when the page asks for another until that one has taken its place.
	leaving atomic.Bool
	// moves grows as each such wait ends, and so tells an answer of the old page from one of the new.
	moves atomic.Int64
	// hasty is set by hurry.
	hasty bool
}

func (p *tab) followNavigation(event any) {
	switch e := event.(type) {
	case *page.EventFrameRequestedNavigation:
		p.leaving.Store(e.Disposition == page.ClientNavigationDispositionCurrentTab)
	case *page.EventFrameNavigated, *page.EventNavigatedWithinDocument, *page.EventFrameStoppedLoading:
		p.moves.Add(1)
		p.leaving.Store(false)
	}
}

// holdsAtRest reports whether a condition holds on a page that is not loading, connecting,
// awaiting a reply, trading one sheet for another or about to be left. Half a page lacks any text, and a page on its way
// out still takes clicks. Unless the tab is hasty, its controls get their second to become ready,
// except those under a sheet, which never do.
func (p *tab) holdsAtRest(condition string) bool {
	// A service worker has no document.
	atRest := `(!self.document || document.readyState === "complete" &&
		!document.querySelector("[data-link=connecting], [aria-busy]") &&
		!document.querySelector(".scripted:has(.sheet:popover-open:not(.further)) .further:popover-open"))`
	if !p.hasty {
		atRest += ` && (self.passTime?.(1000), 
			!self.document?.querySelector(":popover-open [aria-disabled], :root:not(:has(.sheet:popover-open)) [aria-disabled]"))`
	}
	moves := p.moves.Load()
	holds, err := evaluate[bool](p, atRest+" && Boolean("+condition+")")
	return err == nil && holds && !p.leaving.Load() && p.moves.Load() == moves
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, rig.Patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

func call[P, R any](p *tab, command cdp.Command[P, R], params P) {
	p.t.Helper()
	if _, err := chromedp.Call(p.ctx, command, params); err != nil {
		p.t.Fatal(err)
	}
}

// evaluate fails, among other times, while the tab is between pages.
func evaluate[T any](p *tab, script string, options ...chromedp.EvaluateOption) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, rig.Patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](script, options...))
}

func read[T any](p *tab, script string, options ...chromedp.EvaluateOption) T {
	p.t.Helper()
	p.rest()
	value, err := evaluate[T](p, script, options...)
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return value
}

func (p *tab) run(script string) {
	p.t.Helper()
	read[bool](p, "{"+script+"}; true")
}

// await waits for a condition in JavaScript, whose %s are filled with values as JSON.
func (p *tab) await(condition string, values ...any) {
	p.t.Helper()
	for _, value := range values {
		condition = strings.Replace(condition, "%s", literal(value), 1)
	}
	rig.Eventually(p.t, condition, func() bool { return p.holdsAtRest(condition) })
}

func (p *tab) rest() {
	p.t.Helper()
	rig.Eventually(p.t, "the page to come to rest", func() bool { return p.holdsAtRest("true") })
}

func literal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (p *tab) open(url string) {
	p.t.Helper()
	p.rest()
	p.do(chromedp.Navigate(url))
}

// link waits for the page's socket to be "live", "reconnecting" or "closed".
func (p *tab) link(state string) {
	p.t.Helper()
	p.await(`document.body.dataset.link === %s`, state)
}

// sees waits for each text to be rendered. Text inside a closed fold is not.
func (p *tab) sees(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.await(`document.body.innerText.includes(%s)`, text)
	}
}

func (p *tab) seesNo(text string) {
	p.t.Helper()
	p.await(`!document.body.innerText.includes(%s)`, text)
}

func (p *tab) seesSteps(statuses ...string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("li.step")].map(li => li.dataset.status).join() === %s`, strings.Join(statuses, ","))
}

// turnTo shows the "plan" or the "steps" of a session, once it has them.
func (p *tab) turnTo(view string) {
	p.t.Helper()
	p.await(`document.getElementById(%s).offsetParent`, "tab-"+view)
	p.run(`document.getElementById("tab-` + view + `").click()`)
}

func (p *tab) unfoldAll() {
	p.t.Helper()
	p.run(`document.querySelectorAll("details").forEach(fold => { fold.open = true })`)
}

// report fails the test if the page misbehaved. After any failure it logs the
// page's text, and saves a picture if pictures are wanted.
func (p *tab) report() {
	// Events arrive in order, so the reply to this follows every earlier problem.
	text, _ := evaluate[string](p, `location.href + "\n" + document.body.innerText`)
	for _, problem := range p.watch.take() {
		p.t.Error(problem)
	}
	if !p.t.Failed() {
		return
	}
	p.t.Logf("the tab shows %s", text)
	if err := p.saveScreenshot(strings.ReplaceAll(p.t.Name(), "/", "-")); err != nil {
		p.t.Logf("no screenshot: %v", err)
	}
}

func (p *tab) beforeEachPage(script string) {
	p.t.Helper()
	call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// disableScripts turns JavaScript off for the pages that the tab opens from now on.
func (p *tab) disableScripts() {
	p.t.Helper()
	call(p, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

func (p *tab) goBack() {
	p.t.Helper()
	p.run(`window.old = true; history.back()`)
	p.await(`!window.old`)
}

// awaitAsync waits for a promise in JavaScript to give want.
func (p *tab) awaitAsync(promise string, want any) {
	p.t.Helper()
	p.await(`((`+promise+`).then(value => { window.settled = value }), JSON.stringify(window.settled) === JSON.stringify(%s))`, want)
}
