package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Session is a handle on one session.
type Session struct {
	client     *Client
	id         string
	generation uint64
}

// Create starts a session.
func (c *Client) Create(ctx context.Context, s wire.NewSession) (wire.Session, error) {
	s.ID = cmp.Or(s.ID, NewID("session"))
	return fetch[wire.Session](ctx, c, request{method: http.MethodPost, path: "/sessions", body: s})
}

// Session returns a handle that holds no claim. A runner gets its own from [Client.Claim].
func (c *Client) Session(id string) Session { return Session{client: c, id: id} }

// ID returns the session's id.
func (s Session) ID() string { return s.id }

// Get returns the session as it stands.
func (s Session) Get(ctx context.Context) (wire.Session, error) {
	return fetch[wire.Session](ctx, s.client, s.read("", nil))
}

// Brief is Get for a caller that needs neither the plan's text nor its steps, which a long plan makes costly.
func (s Session) Brief(ctx context.Context) (wire.Session, error) {
	return fetch[wire.Session](ctx, s.client, s.read("", url.Values{"brief": {"true"}}))
}

// Before returns up to limit events that come just before seq, oldest first.
func (s Session) Before(ctx context.Context, seq uint64, limit int) (wire.Transcript, error) {
	return fetch[wire.Transcript](ctx, s.client, s.before(seq, limit))
}

// After returns up to limit events that come just after seq, oldest first.
func (s Session) After(ctx context.Context, seq uint64, limit int) (wire.Transcript, error) {
	query := url.Values{"after": {decimal(seq)}, "limit": {strconv.Itoa(limit)}}
	return fetch[wire.Transcript](ctx, s.client, s.read("/transcript", query))
}

// Item is a piece of activity, with a payload that is yet to be encoded.
type Item struct {
	Name    string
	Payload any
}

// PostAll adds several items of activity: all of them, or none.
func (s Session) PostAll(ctx context.Context, items ...Item) error {
	return s.post(ctx, planmode.Moment{}, items)
}

// Post adds one item of activity, such as [planmode.EventStepOutput].
func (s Session) Post(ctx context.Context, name string, payload any) error {
	return s.PostAfter(ctx, planmode.Moment{}, name, payload)
}

// PostAfter is [Session.Post] for an item that is true only of a log which has
// the event at the given moment. Before each attempt it looks for that event,
// and returns [ErrReset] if it is gone. A zero moment is in every log.
func (s Session) PostAfter(ctx context.Context, seen planmode.Moment, name string, payload any) error {
	return s.post(ctx, seen, []Item{{Name: name, Payload: payload}})
}

func (s Session) post(ctx context.Context, seen planmode.Moment, items []Item) error {
	activity := planmode.PostActivity{ID: NewID("activity")}
	for _, item := range items {
		encoded, err := json.Marshal(item.Payload)
		if err != nil {
			return fmt.Errorf("encode %s: %w", item.Name, err)
		}
		activity.Items = append(activity.Items, planmode.ActivityItem{Name: item.Name, Payload: encoded})
	}
	post := s.write(http.MethodPost, "/activity", activity)
	return s.client.retryDuringOutage(ctx, func(ctx context.Context) error {
		if seen.Seq > 0 {
			var page wire.Transcript
			if err := s.client.sendOnce(ctx, s.before(seen.Seq+1, 1), &page); err != nil {
				return err
			}
			if len(page.Events) == 0 || page.Events[0].Seq != seen.Seq || !page.Events[0].At.Equal(seen.At) {
				return ErrReset
			}
		}
		return s.client.sendOnce(ctx, post, nil)
	})
}

// Say posts a message from the agent, in Markdown.
func (s Session) Say(ctx context.Context, text string) error {
	return s.Post(ctx, planmode.EventAssistantMessage, planmode.Text{Text: text})
}

// Declare says where the agent works, and what it can do.
func (s Session) Declare(ctx context.Context, setup planmode.Declare) error {
	return s.command(ctx, "/setup", setup)
}

// Attach sends the files that go with the plan which is submitted next.
func (s Session) Attach(ctx context.Context, files planmode.AttachFiles) error {
	return s.command(ctx, "/source", files)
}

// Report sends evidence of an attempt, or of changes outside any step.
func (s Session) Report(ctx context.Context, report planmode.ReportEvidence) error {
	return s.command(ctx, "/evidence", report)
}

// ReportUndo says how far an undo has got.
func (s Session) ReportUndo(ctx context.Context, report planmode.ReportUndo) error {
	return s.command(ctx, "/undo", report)
}

// Relay logs a message that a person typed in the agent's own terminal.
func (s Session) Relay(ctx context.Context, message planmode.SendMessage) error {
	message.ID = cmp.Or(message.ID, NewID("message"))
	_, err := fetch[wire.Session](ctx, s.client, s.write(http.MethodPost, "/messages", message))
	return err
}

// Cancel ends the session's waiting calls, its plan and its turn.
func (s Session) Cancel(ctx context.Context) error {
	_, err := fetch[wire.Session](ctx, s.client, s.write(http.MethodPost, "/cancel", struct{}{}))
	return err
}

// Interrupt fails an attempt at a step as interrupted, if it is still running.
func (s Session) Interrupt(ctx context.Context, step planmode.Step) error {
	interrupt := planmode.Interrupt{Step: step.Number, Attempt: &step.Attempt}
	_, err := fetch[wire.Session](ctx, s.client, s.write(http.MethodPost, "/interrupt", interrupt))
	if planmode.CodeOf(err) == planmode.CodeWrongState {
		return nil
	}
	return err
}

// command posts a body to a route that only says that it was stored.
func (s Session) command(ctx context.Context, path string, body any) error {
	_, err := fetch[wire.Posted](ctx, s.client, s.write(http.MethodPost, path, body))
	return err
}

func (s Session) before(seq uint64, limit int) request {
	return s.read("/transcript", url.Values{"before": {decimal(seq)}, "limit": {strconv.Itoa(limit)}})
}

func (s Session) read(path string, query url.Values) request {
	return request{method: http.MethodGet, path: s.path() + path, query: query}
}

func (s Session) write(method, path string, body any) request {
	return request{method: method, path: s.path() + path, body: body, generation: s.generation}
}

func (s Session) path() string { return "/sessions/" + url.PathEscape(s.id) }
