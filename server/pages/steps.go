package pages

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/route"
	"planroom/views"
)

// stepRoutes decide about one attempt at a step.
func (p *Pages) stepRoutes() []route.Route {
	return []route.Route{
		{Pattern: "POST /sessions/{id}/interrupt", Access: route.Page, Guests: true, Urgent: true, Handler: submit(p.command(onAttemptSeen(interrupt)))},
		{Pattern: "POST /sessions/{id}/accept", Access: route.Page, Guests: true, Urgent: true, Handler: submit(p.command(onAttemptSeen(accept)))},
		{Pattern: "POST /sessions/{id}/redo", Access: route.Page, Urgent: true, Handler: submit(p.command(onAttemptSeen(redo)))},
		{Pattern: "POST /sessions/{id}/undo", Access: route.Page, Urgent: true, Handler: submit(p.command(onAttemptSeen(undo)))},
		{Pattern: "GET /sessions/{id}/undo", Access: route.Page, Guests: true, Handler: page(p.undoPage)},
	}
}

func interrupt(t planmode.Target, _ form) planmode.Command {
	return planmode.Interrupt{Step: t.Step, Attempt: t.Attempt}
}

func accept(t planmode.Target, _ form) planmode.Command { return planmode.Accept{Target: t} }
func undo(t planmode.Target, _ form) planmode.Command   { return planmode.UndoStep{Target: t} }

func redo(t planmode.Target, f form) planmode.Command {
	return planmode.Redo{Target: t, Feedback: f.text("text")}
}

// onAttemptSeen confines a command to the plan, revision, step and attempt that its form names.
func onAttemptSeen(command func(planmode.Target, form) planmode.Command) translator {
	return func(_ planmode.State, f form) ([]planmode.Command, error) {
		step, stepErr := strconv.Atoi(f.Get("step"))
		attempt, attemptErr := strconv.Atoi(f.Get("attempt"))
		if stepErr != nil || attemptErr != nil {
			return nil, invalid("The form does not say which step it is for. Reload the page.")
		}
		return onPlanSeen(f, "", command(planmode.Target{Step: step, Attempt: &attempt}, f))
	}
}

func (p *Pages) undoPage(r *http.Request) (templ.Component, error) {
	state, frame, err := p.open(r)
	if err != nil {
		return nil, err
	}
	frame.Title = "Undo · " + frame.Title
	view := views.UndoQuestion{Frame: frame, Asked: r.URL.RawQuery}
	if view.Session, err = p.bareView(r.Context(), state, auth.Caller(r).Role(state)); err != nil {
		return nil, err
	}
	if _, listed := state.LastRan(); listed {
		view.Diff, err = p.sessions.RunDiff(r.Context(), auth.Caller(r), state, state.Runs[len(state.Runs)-1])
	}
	return views.UndoPage(view), err
}
