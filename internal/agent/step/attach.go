package step

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/workspace"
	"planroom/internal/drift"
	"planroom/planmode"
)

// attachTime is the longest that a review waits for its files.
const attachTime = 30 * time.Second

// Attach sends the files that a plan names. Every agent calls it just before it submits
// that plan. Whatever goes wrong the review goes ahead, and its readers are told why it has no files.
func (t *Tracker) Attach(ctx context.Context, s Session, plan string) {
	if t.NoFiles || t.Untrackable() != "" || t.unusable() != nil {
		return
	}
	if _, err := t.SendFiles(ctx, s.Session, plan); err != nil && !refusedForGood(err) && ctx.Err() == nil {
		// If the server cannot take this either, the submission that follows finds that out.
		_ = s.Say(ctx, "Planroom could not attach the files that the plan names: "+reason(err))
	}
}

// SendFiles is [Tracker.Attach] for a caller who tells people itself. It returns how many files went.
func (t *Tracker) SendFiles(ctx context.Context, s client.Session, plan string) (int, error) {
	if t.NoDiff {
		return 0, errors.New("--no-diff sends no files")
	}
	if !drift.MayNameFile(plan) {
		return 0, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, attachTime, errors.New("it took too long"))
	defer cancel()
	listing, err := t.Store.List(ctx, t.Folder)
	if err != nil {
		return 0, err
	}
	defer listing.Close()
	files := readNamed(ctx, listing, plan)
	if len(files) == 0 {
		return 0, context.Cause(ctx)
	}
	if err := s.Attach(ctx, planmode.AttachFiles{PlanSHA256: planmode.TextSum(plan), Files: files}); err != nil {
		return 0, err
	}
	return len(files), nil
}

// readNamed takes files in the order of the plan, and passes over any that would not fit in the request.
func readNamed(ctx context.Context, listing *workspace.Listing, plan string) (files []planmode.SourceFile) {
	var size, names int
	for _, f := range drift.Resolve(plan, listing.Folder, listing.Paths()) {
		if len(files) == planmode.MaxAttachments || ctx.Err() != nil {
			break
		}
		var ok bool
		if f.Text, ok = listing.Text(planmode.RawPath(f.Path)); !ok || f.Check() != nil {
			continue
		}
		encoded, _ := json.Marshal(f) // strings always encode
		if size+len(encoded) <= maxReport && names+f.NameBytes() <= planmode.MaxAttachedNames {
			files, size, names = append(files, f), size+len(encoded), names+f.NameBytes()
		}
	}
	return files
}
