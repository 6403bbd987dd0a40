package pages

import (
	"context"
	"slices"
	"strings"

	"planroom/internal/session"
	"planroom/planmode"
	"planroom/views"
)

const (
	// pageEvents is how much of the log a page reads at a time, however long the log is.
	pageEvents = 200
	// pageBytes bounds them too, since each revision of a plan is one event. firstEvents are read to learn their size.
	pageBytes, firstEvents = 1 << 20, 8
	// A page reads up to morePages further back, until it has enoughEntries to show.
	morePages, enoughEntries = 3, 20
	// lookBack is how far before a batch the start of a tool's use is looked for.
	lookBack = 50
	// outputPage is how many events are read at a time to get past output.
	outputPage = 500
	// outputBefore is how many events are read for the colour and the line that a piece of output goes
	// on with. A colour or a line that began earlier than that may look different until a reload.
	outputBefore = 6
)

// recentLog returns the end of a session's log. A step's output can fill any number of pages,
// so the rest of such an attempt is passed over, to reach what was said before it.
func (p *Pages) recentLog(ctx context.Context, state planmode.State) (views.Log, error) {
	room := pageBytes
	events, err := p.eventsBefore(ctx, state, state.Seq+1, &room)
	log := views.ReadLog(events, state).Tail()
	for i := 0; i < morePages && err == nil && room > 0 && log.From > 1 && len(log.Entries) < enoughEntries; i++ {
		before := log.From
		if started := state.Plan.AttemptAt(before); started != 0 && before-started > pageEvents/2 {
			before = started + pageEvents/2
		}
		events, err = p.eventsBefore(ctx, state, before, &room)
		log = log.After(views.ReadLog(events, state), before < log.From, state.ID)
	}
	return log, err
}

// eventsBefore returns up to pageEvents, and stops early once all but output have used up room.
// It reads a few first, and then as many as would fit if they were like those.
func (p *Pages) eventsBefore(ctx context.Context, state planmode.State, seq uint64, room *int) ([]planmode.Event, error) {
	var all []planmode.Event
	for limit := firstEvents; ; {
		events, more, err := p.sessions.Events(ctx, state.ID, session.Page{Before: seq, Limit: limit})
		size := 1
		for _, e := range events {
			if e.Name != planmode.EventStepOutput {
				size += len(e.Payload)
			}
		}
		all, *room = append(events, all...), *room-size
		if limit = min(pageEvents-len(all), *room*len(events)/size); err != nil || !more || limit <= 0 {
			return all, err
		}
		seq = all[0].Seq
	}
}

// withBeginnings puts the events before a batch in front of it, if the batch may
// finish a line that they began.
func (p *Pages) withBeginnings(ctx context.Context, state planmode.State, batch []planmode.Event) ([]planmode.Event, error) {
	var tools, output []planmode.Event
	var err error
	if slices.ContainsFunc(batch, named(planmode.EventToolCompleted)) {
		tools, err = p.toolsBefore(ctx, state, batch[0].Seq)
	}
	if started := state.Plan.AttemptAt(batch[0].Seq); err == nil && started != 0 && slices.ContainsFunc(batch, named(planmode.EventStepOutput)) {
		output, err = p.outputIn(ctx, state, session.Page{After: started, Before: batch[0].Seq, Limit: outputBefore})
	}
	return slices.Concat(tools, output, batch), err
}

// toolsBefore reads past output, since any amount of it may lie between a command's start and its end.
func (p *Pages) toolsBefore(ctx context.Context, state planmode.State, seq uint64) ([]planmode.Event, error) {
	var before []planmode.Event
	for page := (session.Page{Before: seq, Limit: lookBack}); ; {
		events, more, err := p.sessions.Events(ctx, state.ID, page)
		if err != nil {
			return nil, err
		}
		before = append(slices.DeleteFunc(slices.Clone(events), named(planmode.EventStepOutput)), before...)
		if !more || len(before) >= lookBack || slices.ContainsFunc(before, named(planmode.EventToolStarted)) {
			return before, nil
		}
		page = session.Page{Before: events[0].Seq, Limit: outputPage}
	}
}

func (p *Pages) outputIn(ctx context.Context, state planmode.State, page session.Page) ([]planmode.Event, error) {
	events, _, err := p.sessions.Events(ctx, state.ID, page)
	return slices.DeleteFunc(events, func(e planmode.Event) bool { return e.Name != planmode.EventStepOutput }), err
}

// lastOutput returns the end of what a step's last attempt printed.
func (p *Pages) lastOutput(ctx context.Context, state planmode.State, step planmode.Step) (string, error) {
	events, err := p.outputIn(ctx, state, session.Page{After: step.Started.Seq, Before: step.Ended.Seq, Limit: 2 * outputBefore})
	var text strings.Builder
	for _, e := range events {
		piece, _ := planmode.PayloadOf[planmode.StepOutput](e) // an odd piece must not keep the page from showing
		text.WriteString(piece.Text)
	}
	return text.String(), err
}

func named(name string) func(planmode.Event) bool {
	return func(e planmode.Event) bool { return e.Name == name }
}
