package rig

import (
	"bytes"
	"sync/atomic"
)

// trap waits for the reply to a request that holds a marker.
type trap struct {
	marker []byte
	// cuts says that the whole link goes, and not only the one connection.
	cuts   bool
	sprung atomic.Bool
}

// LoseReply lets the next request that holds marker reach its target, and closes
// the connection in place of the reply: the work is done, and the sender cannot
// know. lost reports whether that has happened.
func (p *Proxy) LoseReply(marker string) (lost func() bool) {
	return p.arm(&trap{marker: []byte(marker)})
}

// CutAfter is [Proxy.LoseReply] and [Proxy.Cut] in one instant, so that the
// sender cannot try again.
func (p *Proxy) CutAfter(marker string) (cut func() bool) {
	return p.arm(&trap{marker: []byte(marker), cuts: true})
}

// ShortenLeases tells the runners that register from now on that a lease lasts
// 9 seconds, so that a test need not wait out a real one.
func (p *Proxy) ShortenLeases() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shortLease = true
}

func (p *Proxy) arm(t *trap) func() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trap = t
	return t.sprung.Load
}

// exchange pairs the replies on one connection with their requests.
type exchange struct {
	proxy *Proxy
	// asked is what was sent since the last reply. It is guarded by proxy.mu.
	asked []byte
}

func (x *exchange) request(data []byte) bool {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	if x.proxy.trap != nil {
		x.asked = append(x.asked, data...)
	}
	return true
}

// reply reports whether data may pass.
func (x *exchange) reply(data []byte) bool {
	p := x.proxy
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shortLease { // the space keeps the reply's length
		copy(data, bytes.ReplaceAll(data, []byte(`"expires_in":30`), []byte(`"expires_in": 9`)))
	}
	t, asked := p.trap, x.asked
	x.asked = nil
	// An error from Redis, such as NOSCRIPT, means that nothing ran.
	if t == nil || !bytes.Contains(asked, t.marker) || bytes.HasPrefix(data, []byte("-")) {
		return true
	}
	p.trap = nil
	t.sprung.Store(true) // first, since the sender may ask as soon as it is cut off
	if t.cuts {
		p.cutLocked()
	}
	return false
}
