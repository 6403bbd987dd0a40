package session

import (
	"cmp"
	"context"
	"slices"

	"planroom/planmode"
)

// SourceQuery picks a file that is attached to a revision. A Plan of zero is the
// latest, and so is a Revision of zero, of that plan only.
type SourceQuery struct {
	Plan, Revision int
	Path           string
}

// Source is an attached file. Its query has the plan and the revision filled in.
type Source struct {
	SourceQuery
	Text string
	// Files are all that its revision has, itself included.
	Files []planmode.Attachment
}

// Source reads one attached file, and no other's text.
func (s *Service) Source(ctx context.Context, caller Caller, id string, q SourceQuery) (Source, error) {
	state, err := s.Get(ctx, caller, id)
	if err != nil {
		return Source{}, err
	}
	if latest := state.Plan; latest != nil && (q.Plan == 0 || q.Plan == latest.Number) {
		q.Plan, q.Revision = latest.Number, cmp.Or(q.Revision, latest.Revision)
	} else if q.Plan != 0 && q.Revision == 0 {
		return Source{}, planmode.Refuse(planmode.CodeInvalid, "revision is required, except for the latest plan.")
	}
	key := planmode.RevisionKey(q.Plan, q.Revision)
	_, past, err := s.read(ctx, caller, id, planmode.Needs{Attachments: []string{key}})
	if err != nil {
		return Source{}, err
	}
	files := past.Attachments[key]
	i := slices.IndexFunc(files, func(f planmode.Attachment) bool { return f.Path == q.Path })
	if i < 0 {
		return Source{}, notAttached()
	}
	if _, past, err = s.read(ctx, caller, id, planmode.Needs{Sources: []string{files[i].ID}}); err != nil {
		return Source{}, err
	}
	text, stored := past.Sources[files[i].ID]
	if !stored { // the log lost its tail between the two reads
		return Source{}, notAttached()
	}
	return Source{SourceQuery: q, Text: text, Files: files}, nil
}

func notAttached() error {
	return planmode.Refuse(planmode.CodeNotFound, "That file is not attached to that revision of the plan.")
}
