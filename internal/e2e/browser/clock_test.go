package browser

import (
	_ "embed"
	"fmt"
	"time"
)

//go:embed testdata/clock.js
var clockScript string

// hurry stops time from passing by itself whenever the test waits, until the
// function that it returns is called. Controls that change meanwhile stay inert.
func (p *tab) hurry() (relax func()) {
	p.t.Helper()
	p.rest()
	p.hasty = true
	return func() { p.hasty = false }
}

func (p *tab) passTime(d time.Duration) {
	p.t.Helper()
	p.run(fmt.Sprintf("passTime(%d)", d.Milliseconds()))
}

// inert reports whether the button with these words tells assistive technology that it is not ready.
func (p *tab) inert(words string) bool {
	p.t.Helper()
	return read[bool](p, `[...document.querySelectorAll("button")]
		.find(b => b.checkVisibility() && b.innerText.startsWith(`+literal(words)+`)).ariaDisabled === "true"`)
}

// pressLate presses a point 300 ms from now, and again at 800 ms. Neither may have any effect.
func (r *room) pressLate(at point, what string) {
	r.t.Helper()
	const effects = `[location.pathname, ...[...document.querySelectorAll(".sheet:popover-open, .dock :checked")].map(e => e.id || e.value)].join()`
	r.rest()
	seq, before := r.state().Seq, read[string](r.tab, effects)
	for _, wait := range []time.Duration{300 * time.Millisecond, 500 * time.Millisecond} {
		r.passTime(wait)
		r.pressAt(at)
		if log, after := r.logSince(seq), read[string](r.tab, effects); log != "" || after != before {
			r.t.Errorf("%s: a late press took the page from %q to %q, and stored:\n%s", what, before, after, log)
			return
		}
	}
}
