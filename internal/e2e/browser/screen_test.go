package browser

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// setViewport lays pages out for a screen of this size. Chromium's window stays
// tiny, since painting a whole screen in software is slow and only a screenshot needs it.
func (p *tab) setViewport(width, height int64, options ...chromedp.EmulateViewportOption) {
	p.t.Helper()
	keepWindow := func(metrics *emulation.SetDeviceMetricsOverrideParams, _ *emulation.SetTouchEmulationEnabledParams) {
		metrics.DontSetVisibleSize = new(true)
	}
	p.do(chromedp.EmulateViewport(width, height, append(options, keepWindow)...))
}

// onPhone gives the tab a touch screen 360 px wide.
func (p *tab) onPhone() {
	p.t.Helper()
	p.setViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch)
}

// setTheme has the system prefer "light" or "dark".
func (p *tab) setTheme(theme string) {
	p.t.Helper()
	call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	})
}

// atBothWidths runs a test with a mouse at 1280 px, and with a finger at 360 px.
func atBothWidths(t *testing.T, test func(*room)) {
	t.Parallel()
	for name, setScreen := range map[string]func(*tab){
		"1280": func(p *tab) { p.setViewport(1280, 800) },
		"360":  (*tab).onPhone,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t)
			setScreen(r.tab)
			test(r)
		})
	}
}
