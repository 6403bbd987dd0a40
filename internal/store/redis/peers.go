package redis

import (
	"maps"

	"planroom/internal/store/internal/field"
)

const (
	// maxQueued bounds the bytes that wait to be sent to one replica. Past it, messages are dropped.
	maxQueued = 1 << 20
	// memory is for how many pulses a silent replica, and a topic that was published on, are remembered.
	memory = 4
)

// peers are the other replicas, with what each wants and is owed.
type peers struct {
	byID map[string]*peer
	// published has the pulse of each topic's latest message. A want takes a moment to
	// arrive, and its subscriber must be told if a message may have passed it on the way.
	published map[digest]int
	pulse     int
}

type peer struct {
	id      string
	wants   map[digest]struct{}
	heardAt int // in pulses

	queued []byte // topics and messages in turn, as fields
	count  int    // of those messages
	// missed holds the digests of topics that may have lost a message, and lost means that any may have.
	missed []byte
	lost   bool
}

// A batch is what is sent to one peer at a time.
type batch struct {
	to    *peer
	data  []byte
	count int
}

func newPeers() peers { return peers{byID: map[string]*peer{}, published: map[digest]int{}} }

// queue reports whether any peer wants the message.
func (ps *peers) queue(topic string, message []byte) (wanted bool) {
	d := digestOf(topic)
	ps.published[d] = ps.pulse
	for _, p := range ps.byID {
		if _, wants := p.wants[d]; !wants {
			continue
		}
		if wanted = true; len(p.queued) < maxQueued {
			p.queued, p.count = field.Append(field.Append(p.queued, topic), message), p.count+1
		} else {
			p.lost = true
		}
	}
	return wanted
}

// hear takes in a peer's wants, and reports whether it was unknown, and whether it is now owed word of a loss.
func (ps *peers) hear(id string, kind wantsKind, digests []byte) (stranger, owed bool) {
	p, known := ps.byID[id]
	if !known {
		// An unknown peer that has not just subscribed was forgotten, or unheard. It may have missed
		// messages from longer ago than published remembers, so it is told that any may be lost.
		p = &peer{id: id, lost: kind != firstWants && ps.pulse >= memory}
		ps.byID[id] = p
	}
	before := p.wants
	if kind != moreWants || !known {
		p.wants = make(map[digest]struct{}, len(before))
	}
	for d := range eachDigest(digests) {
		_, wanted := before[d]
		if _, passed := ps.published[d]; passed && !wanted {
			p.missed = append(p.missed, d[:]...)
		}
		p.wants[d] = struct{}{}
	}
	p.heardAt = ps.pulse
	return !known, p.lost || len(p.missed) > 0
}

// age counts a pulse, and forgets the peers and topics that have been quiet for memory pulses.
func (ps *peers) age() {
	ps.pulse++
	maps.DeleteFunc(ps.byID, func(_ string, p *peer) bool { return ps.pulse-p.heardAt >= memory })
	maps.DeleteFunc(ps.published, func(_ digest, at int) bool { return ps.pulse-at >= memory })
}

// take returns a batch for each peer that is owed anything.
func (ps *peers) take() (batches []batch) {
	for _, p := range ps.byID {
		if p.lost || len(p.missed) > 0 || p.count > 0 {
			batches = append(batches, p.take())
		}
	}
	return batches
}

// take writes a field that is not empty if any message may be lost, a field of the missed digests, and then the messages.
func (p *peer) take() batch {
	loss := ""
	if p.lost {
		loss = "lost"
	}
	b := batch{to: p, data: append(field.Append(field.Append(nil, loss), p.missed), p.queued...), count: p.count}
	p.queued, p.count, p.missed, p.lost = p.queued[:0], 0, nil, false
	return b
}
