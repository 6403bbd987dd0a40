package model

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	// maxPiece is the most bytes of a record's JSON that go into one event. It leaves room in the
	// request for escaping them, and for a message of the greatest length beside them.
	maxPiece = 128 << 10
	// pageSize is how many events are read from the log in one request.
	pageSize = 1000
)

// piece is the payload of a provider_state event: a record's JSON, or a part of
// it. As a string it is safe from the server's views on what a model's JSON may hold.
type piece struct {
	// Part counts from 1 to Of.
	Part int    `json:"part"`
	Of   int    `json:"of"`
	JSON string `json:"json"`
}

// transcript reads a session's log.
type transcript interface {
	client.Pager
	After(ctx context.Context, seq uint64, limit int) (wire.Transcript, error)
}

// store stores a record and applies it. What people see of it lands with its
// last piece, so they see it exactly if it counts.
func (s *session) store(ctx context.Context, r record, shown ...client.Item) error {
	pieces, err := split(r)
	if err != nil {
		return err
	}
	for _, p := range pieces {
		items := []client.Item{{Name: planmode.EventProviderState, Payload: p}}
		if p.Part == p.Of {
			items = append(items, shown...)
		}
		if err := s.turn.PostAll(ctx, items...); err != nil {
			return err
		}
	}
	s.conversation.apply(r)
	return nil
}

func split(r record) ([]piece, error) {
	encoded, err := json.Marshal(r)
	if err != nil {
		return nil, fmt.Errorf("encode the conversation: %w", err)
	}
	var pieces []piece
	for rest := string(encoded); rest != ""; {
		part := show.Prefix(rest, maxPiece)
		pieces, rest = append(pieces, piece{Part: len(pieces) + 1, JSON: part}), rest[len(part):]
	}
	for i := range pieces {
		pieces[i].Of = len(pieces)
	}
	return pieces, nil
}

// rebuild reads the conversation back from head, as far as its last summary.
func rebuild(ctx context.Context, log transcript, head uint64) (conversation, error) {
	var found records
	for e, err := range client.Backward(ctx, log, head, pageSize) {
		if err != nil {
			return conversation{}, err
		}
		if err := found.take(e); err != nil {
			return conversation{}, fmt.Errorf("read the conversation from the log: %w", err)
		}
		if found.complete {
			break
		}
	}
	var c conversation
	for _, r := range slices.Backward(found.all) {
		c.apply(r)
	}
	return c, nil
}

// records puts pieces together, from the newest to the oldest.
type records struct {
	all []record
	// complete says that nothing older matters.
	complete bool
	// tail is the end of a record, from the piece with its Part on.
	tail piece
}

func (rs *records) take(e planmode.Event) error {
	if e.Name != planmode.EventProviderState {
		return nil
	}
	p, err := planmode.PayloadOf[piece](e)
	switch {
	case err != nil:
		return err
	case p.Part == rs.tail.Part-1 && p.Of == rs.tail.Of:
		p.JSON += rs.tail.JSON
	case p.Part != p.Of:
		return nil // its runner died before writing the rest
	}
	if rs.tail = p; p.Part != 1 {
		return nil
	}
	var r record
	if err := json.Unmarshal([]byte(p.JSON), &r); err != nil {
		return fmt.Errorf("event %d: %w", e.Seq, err)
	}
	rs.all, rs.complete = append(rs.all, r), r.Fresh != nil
	return nil
}
