package inbox

import (
	"context"
	"strings"

	"planroom/internal/store"
	"planroom/planmode"
)

// Place is where a session stands in a list. The zero Place is before the first.
type Place string

// Session returns the id of the session that stood there.
func (p Place) Session() string {
	_, id, _ := strings.Cut(string(p), "\x00")
	return id
}

// Every returns the places of up to limit sessions in a person's or an agent's
// lists, archived or not, the latest first, and whether there are more.
func (in *Inbox) Every(ctx context.Context, of planmode.Actor, after Place, limit int) ([]Place, bool, error) {
	lists := []string{userList(of.ID), userList(team), archivedList(of.ID), archivedList(team)}
	if of.Kind == planmode.Agent {
		lists = []string{agentList(of.ID)}
	}
	if err := in.drain(ctx); err != nil {
		return nil, false, err
	}
	lines, next, err := in.merged(ctx, store.Query{After: string(after), Reverse: true, Limit: limit}, lists...)
	places := make([]Place, len(lines))
	for i, line := range lines {
		places[i] = Place(Unarchived.place(line))
	}
	return places, next != "", err
}
