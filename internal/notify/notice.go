package notify

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"planroom/planmode"
)

// errMoot means that a job's call no longer waits, or that its news is stale.
var errMoot = errors.New("there is nothing to tell any more")

// notice is something to tell of now: a waiting call, a milestone or a ping.
type notice struct {
	state planmode.State
	// Moment is that of the event that it tells of.
	planmode.Moment
	// call is zero unless it is a waiting call.
	call planmode.Waiting

	// headline and advice are in words that no person or agent chose.
	headline, advice string
	// path is the address, on this server, of the call or thread that the notice is about.
	path string
	// hears reports whether a person with an account is to get it by push.
	hears func(userID string) bool
	// passed means that it is worth a push only to someone who did not watch it happen.
	passed bool
	// commentID and mentions are set for a ping.
	commentID string
	mentions  []string

	// event picks it for the webhook. It is empty for what the webhook never hears.
	event Event
	// kind and data are the json format's.
	kind string
	data object
}

// noticeOf finds what a job is about in its session's present state.
func (n *Notifier) noticeOf(ctx context.Context, j job) (notice, error) {
	state, err := n.cfg.Sessions.State(ctx, j.Session)
	if err != nil && planmode.CodeOf(err) != planmode.CodeNotFound {
		return notice{}, err
	}
	notices := slices.Concat(callNotices(state), newsNotices(state))
	i := slices.IndexFunc(notices, func(about notice) bool { return about.Seq == j.Asked && about.call.ToolCallID == j.Call })
	if i < 0 || state.Deleted || notices[i].call.Overdue(time.Now()) {
		return notice{}, errMoot
	}
	return notices[i], nil
}

func callNotices(state planmode.State) (notices []notice) {
	for _, call := range state.Pending {
		about := notice{
			state: state, Moment: planmode.Moment{Seq: call.Event.Seq, At: call.Event.At}, call: call,
			advice: "Open Planroom to answer.",
			path:   "/sessions/" + state.ID + "?" + url.Values{"call": {call.ToolCallID}}.Encode(),
			hears:  func(userID string) bool { return state.MayAnswer(userID, call) },
			kind:   "call.waiting", data: object{"tool_call_id": call.ToolCallID, "name": call.Name},
		}
		if !call.ExpiresAt.IsZero() {
			about.data["expires_at"] = call.ExpiresAt
		}
		about.event, about.headline = sortOf(call.Name)
		notices = append(notices, about)
	}
	return notices
}

func sortOf(call planmode.CallName) (_ Event, headline string) {
	switch call { //nolint:exhaustive // the rest are alike
	case planmode.CallEnterPlanMode:
		return EventQuestion, "An agent asks to plan first"
	case planmode.CallExitPlanMode:
		return EventPlan, "A plan waits for review"
	case planmode.CallAskUser:
		return EventQuestion, "An agent has a question"
	case planmode.CallApproveTool:
		return EventTool, "An agent asks to use a tool"
	}
	return EventStep, "A step waits for a decision"
}
