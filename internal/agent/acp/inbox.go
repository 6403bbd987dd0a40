package acp

import (
	"context"
	"encoding/json"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
)

// event is one thing that the program sent during a prompt. One field is set.
type event struct {
	// update is the params of session/update.
	update     json.RawMessage
	permission *permission
	form       *form
	ending     *ending
}

// waiter is a request of the program's that waits for its response.
type waiter struct {
	// wanted ends when the program takes the request back.
	wanted   context.Context
	response chan any
}

// permission is a request to run a tool.
type permission struct {
	waiter
	sdk.RequestPermissionRequest
}

// ending is how a prompt ended.
type ending struct {
	reason sdk.StopReason
	err    error
}

// inbox holds a prompt's events in order. Adding one never waits, so that a
// change of mode is noticed even while the turn waits for a person or the server.
type inbox struct {
	mu     sync.Mutex
	events []event
	added  chan struct{}
	// interrupted is closed once the prompt is cancelled or over, and ended once it is over.
	interrupted, ended chan struct{}
	interrupt          func()
}

func newInbox() *inbox {
	in := &inbox{added: make(chan struct{}, 1), interrupted: make(chan struct{}), ended: make(chan struct{})}
	in.interrupt = sync.OnceFunc(func() { close(in.interrupted) })
	return in
}

func (in *inbox) add(e event) {
	in.mu.Lock()
	in.events = append(in.events, e)
	in.mu.Unlock()
	select {
	case in.added <- struct{}{}:
	default:
	}
}

func (in *inbox) next(ctx context.Context) (event, error) {
	for ctx.Err() == nil {
		in.mu.Lock()
		if len(in.events) > 0 {
			e := in.events[0]
			in.events = in.events[1:]
			in.mu.Unlock()
			return e, nil
		}
		in.mu.Unlock()
		select {
		case <-in.added:
		case <-ctx.Done():
		}
	}
	return event{}, context.Cause(ctx)
}

// begin sends a prompt. The last event in the inbox is its ending.
func (c *child) begin(text string) *inbox {
	in := newInbox()
	c.listen(in)
	go func() {
		prompt := sdk.PromptRequest{SessionId: c.id, Prompt: []sdk.ContentBlock{sdk.TextBlock(text)}}
		response, err := request[sdk.PromptResponse](c.life, c, sdk.AgentMethodSessionPrompt, prompt)
		c.listen(nil)
		in.add(event{ending: &ending{reason: response.StopReason, err: err}})
		close(in.ended)
		in.interrupt()
	}()
	return in
}

func (c *child) listen(in *inbox) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox = in
}

// handle takes what the program sends. Files and terminals are not offered to it.
func (c *child) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	c.mu.Lock()
	in, d := c.inbox, c.dialect
	c.mu.Unlock()
	switch method {
	case sdk.ClientMethodSessionUpdate:
		<-c.backlog
		if !c.noticeMode(params) && in != nil {
			in.add(event{update: params})
		}
		return nil, nil
	case sdk.ClientMethodSessionRequestPermission:
		p := &permission{waiter: newWaiter(ctx)}
		if err := json.Unmarshal(params, &p.RequestPermissionRequest); err != nil {
			return nil, sdk.NewInvalidParams(err.Error())
		}
		e := event{permission: p}
		if f := d.formIn(p); f != nil {
			f.waiter, e = p.waiter, event{form: f}
		}
		return p.await(in, e, sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}), nil
	case sdk.ClientMethodElicitationCreate:
		f, err := d.formOf(params)
		if err != nil {
			return nil, sdk.NewInvalidParams(err.Error())
		}
		f.waiter = newWaiter(ctx)
		return f.await(in, event{form: f}, sdk.CreateElicitationCancel{Action: "cancel"}), nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

func newWaiter(wanted context.Context) waiter {
	return waiter{wanted: wanted, response: make(chan any, 1)}
}

// await hands the request to the prompt, and returns its response. Outside a prompt, every request is cancelled.
func (w waiter) await(in *inbox, request event, cancelled any) any {
	if in != nil {
		in.add(request)
		select {
		case response := <-w.response:
			return response
		case <-in.interrupted:
		case <-w.wanted.Done():
		}
	}
	return cancelled
}
