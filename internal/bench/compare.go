package main

import (
	"fmt"

	"golang.org/x/sync/errgroup"

	"planroom/internal/session"
	"planroom/planmode"
)

// comparisonMemory has eight readers compare the last two revisions of a 97 KB plan, of 200 and of 2.
func comparisonMemory(r *run) ([]line, error) {
	var contenders []func(*run) (int, error)
	for _, revisions := range []int{2, size(r, 200, 30)} {
		var id string
		site, err := r.newSite(onBolt, func(s *seeder) (err error) {
			id, err = s.revisedSession(revisions)
			return err
		})
		if err != nil {
			return nil, err
		}
		contenders = append(contenders, func(r *run) (int, error) { return r.peakWhileComparing(site, id, revisions) })
	}
	peaks, err := interleave(r, contenders...)
	if err != nil {
		return nil, err
	}
	const measure = "peak memory while eight readers compare two revisions, of 200 against 2"
	return []line{ratioLine(measure, 1.5, median(peaks[1]), median(peaks[0]), megabytes)}, nil
}

func (s *seeder) revisedSession(revisions int) (string, error) {
	state, err := s.sessions.Create(s.ctx, s.agent, session.Draft{PlanMode: true})
	for n := 1; n <= revisions && err == nil; n++ {
		call := planmode.MakeCall{Name: planmode.CallExitPlanMode, ToolCallID: fmt.Sprint("plan-", n), Arguments: object("plan", longPlan(n))}
		state, err = s.exchange(state.ID, keepPlanning(state.ID, call), call)
	}
	return state.ID, err
}

func (r *run) peakWhileComparing(site site, id string, latest int) (int, error) {
	s, err := r.serve(anyCores, site.flags...)
	if err != nil {
		return 0, err
	}
	var readers errgroup.Group
	for range 8 {
		readers.Go(func() (err error) {
			for i := 0; i < 5 && err == nil; i++ {
				_, err = s.timeGet(site.person, "/sessions/"+id+"/changes", fmt.Sprintf("Changes from revision %d to %d", latest-1, latest))
			}
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return 0, err
	}
	return s.peakMemory()
}
