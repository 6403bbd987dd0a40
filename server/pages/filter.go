package pages

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"planroom/internal/inbox"
	"planroom/planmode"
	"planroom/views"
)

// menuSource is how many of a person's latest sessions give the filters their choices.
const menuSource = 500

// filter is what the home page's address asks for. An empty field admits everything.
type filter struct{ state, owner, agent, repository, cursor string }

func filterOf(q url.Values) (filter, error) {
	f := filter{q.Get("state"), q.Get("owner"), q.Get("agent"), q.Get("repository"), q.Get("cursor")}
	// Earlier releases linked to "?archived=true", and to a cursor alone.
	if q.Get("archived") == "true" {
		f.state = cmp.Or(f.state, archivedState)
	} else if f.cursor != "" {
		f.state = cmp.Or(f.state, recentState)
	}
	if f.state != "" && !slices.ContainsFunc(groups(), func(g group) bool { return g.state == f.state }) {
		return f, invalid("state must be waiting, running, failed, recent or archived.")
	}
	for _, name := range []string{f.owner, f.agent, f.repository} {
		if !utf8.ValidString(name) || strings.ContainsRune(name, 0) || utf8.RuneCountInString(name) > planmode.MaxTitle {
			return f, invalid("A filter in the address is too long, or is not text. Choose it again from the list of sessions.")
		}
	}
	return f, nil
}

func (f filter) admits(l inbox.Line) bool {
	return cmp.Or(f.owner, l.OwnerID) == l.OwnerID && cmp.Or(f.agent, l.Agent) == l.Agent && cmp.Or(f.repository, l.Repository) == l.Repository
}

func (f filter) query() url.Values {
	q := url.Values{"state": {f.state}, "owner": {f.owner}, "agent": {f.agent}, "repository": {f.repository}, "cursor": {f.cursor}}
	maps.DeleteFunc(q, func(_ string, values []string) bool { return values[0] == "" })
	return q
}

// continued returns the address at which one group goes on, under the same filters.
func (f filter) continued(state, cursor string) string {
	f.state, f.cursor = state, cursor
	return "/?" + f.query().Encode()
}

// menus offers the owners, agents and repositories of the person's latest sessions.
func (p *Pages) menus(ctx context.Context, userID string, f filter, names names) ([]views.Filter, error) {
	latest := p.inbox.Sessions
	if f.state == archivedState {
		latest = p.inbox.Archived
	}
	lines, _, err := latest(ctx, userID, "", menuSource)
	if err != nil {
		return nil, err
	}
	// What the address has chosen is offered too, or its menu would claim to show everything.
	owners, agents, repositories := map[string]string{}, map[string]string{}, map[string]string{}
	for _, l := range append(lines, inbox.Line{OwnerID: f.owner, Agent: f.agent, Repository: f.repository}) {
		owners[l.OwnerID], agents[l.Agent], repositories[l.Repository] = "", l.Agent, l.Repository
	}
	delete(owners, "")
	for id := range owners {
		name, err := names.of(ctx, id)
		if err != nil {
			return nil, err
		}
		owners[id] = cmp.Or(name, "Unknown person")
	}
	var states []views.Choice
	for _, g := range groups() {
		states = append(states, views.Choice{Value: g.state, Words: g.heading})
	}
	return []views.Filter{
		{Name: "state", Label: "Status", Chosen: f.state, Choices: states},
		{Name: "repository", Label: "Repository", Chosen: f.repository, Choices: choices(repositories)},
		{Name: "agent", Label: "Agent", Chosen: f.agent, Choices: choices(agents)},
		{Name: "owner", Label: "Owner", Chosen: f.owner, Choices: choices(owners)},
	}, nil
}

// choices sorts a menu by its words, and leaves out the empty value.
func choices(words map[string]string) (list []views.Choice) {
	for value := range words {
		if value != "" {
			list = append(list, views.Choice{Value: value, Words: words[value]})
		}
	}
	slices.SortFunc(list, func(a, b views.Choice) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Words), strings.ToLower(b.Words)), cmp.Compare(a.Value, b.Value))
	})
	return list
}
