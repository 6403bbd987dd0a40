package acp

import (
	"slices"
	"sync"
	"time"
)

// maxIdle bounds the processes that wait for a prompt, since each can take hundreds of megabytes.
// The one that has waited longest is ended to make room.
const maxIdle = 8

// pool keeps processes between prompts, and ends those that are idle too long.
type pool struct {
	keep time.Duration

	mu sync.Mutex
	// idle has the oldest first.
	idle []parked
}

type parked struct {
	session string
	child   *child
	expiry  *time.Timer
}

// take returns the session's process, if one is alive, and leaves it to the caller.
func (p *pool) take(session string) *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.idle, func(e parked) bool { return e.session == session })
	if i < 0 {
		return nil
	}
	e := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	if !e.expiry.Stop() || e.child.life.Err() != nil {
		return nil
	}
	return e.child
}

func (p *pool) put(session string, c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = slices.DeleteFunc(p.idle, func(e parked) bool { return e.child.life.Err() != nil })
	if len(p.idle) == maxIdle {
		p.idle[0].expiry.Reset(0)
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.idle = append(p.idle, parked{session: session, child: c, expiry: time.AfterFunc(p.keep, c.close)})
}
