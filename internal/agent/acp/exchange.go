package acp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/runner"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

// cancelGrace is how long a program has to end a prompt that was cancelled.
const cancelGrace = 5 * time.Second

// reply is what came of a prompt.
type reply struct {
	reason sdk.StopReason
	// text is what the program said after its last tool call.
	text string
	// plan is one that it wants reviewed.
	plan *planmode.ExitArguments
	// refusal is what Planroom last refused it while planning, unless it has spoken since.
	refusal string
	// denied is a call that it asked for outside Plan Mode, and did not get.
	denied string
	// corrected says that it was stopped to hear what a response had no room for: feedback on a denial, or an answer.
	corrected bool
}

// cutShort explains a reply that ended early, unless that was Planroom's doing.
func (r reply) cutShort() error {
	switch {
	case r.reason == sdk.StopReasonEndTurn, r.plan != nil, r.corrected:
		return nil
	case r.reason == sdk.StopReasonCancelled && r.refusal+r.denied != "":
		return nil
	case r.reason == sdk.StopReasonRefusal:
		return trouble("The agent's model refused to go on.")
	}
	return troublef("The agent stopped before it had finished (%.80s).", r.reason)
}

// exchange is one prompt, on its way to a reply.
type exchange struct {
	*session
	reply
	child *child
	inbox *inbox
	// planning and order are what the prompt was for. With neither, it is a plain chat.
	planning bool
	order    *planmode.Result
	// answering narrows planning to a reviewer's question, whose answer is the reply's text.
	answering bool

	// said is the text since the last tool call, which live is showing.
	said strings.Builder
	live *show.Deltas
	// complaint is the end of said, if that looks like an error of the program's. It is one if the prompt ends there.
	complaint string
	tools     map[sdk.ToolCallId]*tool
	// cancelled says that the program has been told to stop.
	cancelled bool
}

// prompt sends one prompt and sees it through. After an error, the process is gone.
func (s *session) prompt(ctx context.Context, f facts) (r reply, err error) {
	work := func(ctx context.Context) (err error) {
		c := s.idle.take(s.turn.State.ID)
		if c == nil {
			if c, err = start(ctx, s.cfg, s.turn); err != nil {
				return err
			}
		}
		c.turn.Store(s.turn)
		if r, err = s.converse(ctx, c, f); err != nil {
			c.close()
			return err
		}
		s.idle.put(s.turn.State.ID, c)
		return nil
	}
	if f.Planning {
		err = work(ctx)
	} else {
		err = s.turn.UntilPlanMode(ctx, work)
	}
	return r, err
}

func (s *session) converse(ctx context.Context, c *child, f facts) (reply, error) {
	text, err := s.compose(ctx, c, f)
	if err != nil {
		return reply{}, err
	}
	if err := c.setMode(ctx, f.Planning); err != nil {
		return reply{}, err
	}
	if caveat := c.caveat(f.Planning); caveat != "" && (!c.told || f.Planning) {
		if err := s.turn.Say(ctx, caveat); err != nil {
			return reply{}, err
		}
	}
	c.told = true

	x := &exchange{session: s, child: c, planning: f.Planning, order: f.Order, answering: f.Question != nil, tools: map[sdk.ToolCallId]*tool{}}
	x.live = show.NewDeltas(func(delta planmode.TextDelta) error {
		if x.answering {
			return nil // an answer is shown whole, where it was asked for
		}
		return s.turn.Post(ctx, planmode.EventTextDelta, delta)
	})
	err = x.run(ctx, text)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil && x.inbox != nil {
		// Only the program can end the commands that it has put in sessions of their own.
		x.cancel()
		<-x.inbox.ended
	}
	if err == nil {
		return x.reply, x.conclude(ctx)
	}
	parting, cancel := runner.Parting(ctx)
	defer cancel()
	_ = x.conclude(parting) // the first error says more
	if x.answering && x.inbox != nil && ctx.Err() != nil {
		// A verdict has cut the answer short. The process is kept, with all that it learned while it planned.
		return reply{reason: sdk.StopReasonCancelled}, nil
	}
	return reply{}, err
}

// run follows the prompt under the runner's lease, except while it waits for a person.
func (x *exchange) run(ctx context.Context, text string) error {
	// respond passes on what people said to the last request, once the lease is held again.
	var respond func(context.Context) error
	for {
		var asked event
		err := x.turn.Leased(ctx, func(ctx context.Context) (err error) {
			if respond == nil {
				x.inbox = x.child.begin(text)
			} else if err := respond(ctx); err != nil {
				return err
			}
			asked, err = x.follow(ctx)
			return err
		})
		switch {
		case err != nil:
		case asked.permission != nil:
			var verdict planmode.Call
			verdict, err = x.askPermission(ctx, asked.permission)
			respond = func(ctx context.Context) error { return x.passOnDecision(ctx, asked.permission, verdict) }
		case asked.form != nil:
			var content map[string]any
			content, err = x.askQuestions(ctx, asked.form)
			respond = func(ctx context.Context) error { return x.submit(ctx, asked.form, content) }
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// follow deals with events until the prompt ends, or one needs a person, and returns that last event.
func (x *exchange) follow(ctx context.Context) (event, error) {
	for {
		e, err := x.inbox.next(ctx)
		switch {
		case err != nil:
		case e.ending != nil:
			return e, x.finish(*e.ending)
		case e.update != nil:
			err = x.update(ctx, e.update)
		case e.form != nil && x.answering:
			x.cancelAnswering("a question of your own")
		case e.form != nil && !x.cancelled, e.permission != nil && !x.answerByRule(e.permission):
			return e, x.storeSaid(ctx)
		}
		if err != nil {
			return event{}, err
		}
	}
}

func (x *exchange) finish(e ending) error {
	x.reason, x.text = e.reason, strings.TrimSpace(x.said.String())
	if x.cancelled {
		// Some programs answer a cancelled prompt with an error, and one that ignores it is ended.
		if cause := context.Cause(x.child.life); !errors.Is(cause, context.Canceled) {
			return cause
		}
		return nil
	}
	if e.err == nil {
		e.err = context.Cause(x.child.life)
	}
	if x.complaint != "" {
		x.unsay(x.complaint)
		e.err = cmp.Or(e.err, x.child.reported(x.complaint))
	}
	if x.answering {
		x.unsay(x.text)
		x.child.savedPlan = ""
	} else if e.err == nil && x.planning && e.reason == sdk.StopReasonEndTurn {
		return x.collectPlan()
	}
	return e.err
}

// cancel tells the program to stop, and only then answers its requests, so
// that no answer can set it going. If it does not stop, it is ended.
func (x *exchange) cancel() {
	if x.cancelled {
		return
	}
	x.cancelled = true
	c, in := x.child, x.inbox
	go func() {
		select {
		case <-in.ended:
		case <-time.After(cancelGrace):
			c.end(nil)
		}
	}()
	_ = c.conn.SendNotification(c.life, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: c.id}) // if not, it is ended
	in.interrupt()
}
