package pages

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"planroom/internal/lint"
	"planroom/internal/markdown"
	"planroom/internal/plandiff"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/views"
)

// preview shows an editor's text and the steps that it would give. It stores nothing.
func (p *Pages) preview(r *http.Request) (templ.Component, error) {
	state, frame, err := p.open(r)
	if err != nil {
		return nil, err
	}
	if !auth.Caller(r).Role(state).Includes(planmode.Editor) {
		return nil, planmode.Refuse(planmode.CodeForbidden, "Editing a plan needs the editor role. Ask the session's owner.")
	}
	f, err := readForm(r)
	if err != nil {
		return nil, err
	}
	if state.Plan == nil {
		return nil, planmode.Refuse(planmode.CodeNotFound, "This session has no plan yet.")
	}
	var v views.Preview
	text := f.text(f.Get("preview"))
	if steps, err := state.Plan.Preview(text, markdown.Steps); err != nil {
		v.Problem = reply.Refusal(r, err).Message
	} else {
		v.Text, v.Steps = text, plandiff.Steps(state.Plan.Steps, steps)
		v.Warnings = state.Warnings(state.Plan, text, steps, lint.Plan)
	}
	if outdated(state, f) {
		v.Problem = fmt.Sprintf("The plan has moved on since you began, so this edit would be refused. It is now at revision %d.", state.Plan.Revision)
	}
	if r.URL.Query().Has("part") {
		return views.PreviewPart(v), nil
	}
	return views.PreviewPage(frame, state, v), nil
}

// outdated reports whether the plan has left the state for which an editor's form was drawn.
func outdated(state planmode.State, f form) bool {
	differs := func(field string, now int) bool { return f.Has(field) && f.Get(field) != strconv.Itoa(now) }
	_, open := state.Waiting(f.Get("call"))
	if !f.Has("call") {
		open = state.Plan.Status == planmode.PlanRevising
	}
	return !open || differs("plan_number", state.Plan.Number) || differs("revision", state.Plan.Revision)
}
