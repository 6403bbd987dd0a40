package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/coder/websocket"

	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	// mostPerStep is how many times as much a step of a long plan may cost as one of a short plan.
	mostPerStep = 1.5
	// mostPerComment is how many bytes a comment on a long plan may push.
	mostPerComment = 20_000
)

// A pageSocket is the socket of a session's page, which counts what it is sent.
type pageSocket struct {
	ctx   context.Context
	conn  *websocket.Conn
	bytes int
}

func (r *run) watchPage(s *server, token string, session wire.Session) (*pageSocket, error) {
	// Without the epoch of an event, a socket can only start at the beginning.
	url := fmt.Sprintf("%s%s/sessions/%s/ws?regions=1&after=0", s.url, wire.Prefix, session.ID)
	conn, _, err := websocket.Dial(r.ctx, url, &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	return &pageSocket{ctx: r.ctx, conn: conn}, nil
}

// until reads up to an event that holds mark, and the regions that follow it.
func (p *pageSocket) until(mark string) error {
	ctx, cancel := context.WithTimeout(p.ctx, 3*patience) // which 500 steps may need
	defer cancel()
	for seen := false; ; {
		_, frame, err := p.conn.Read(ctx)
		if err != nil {
			return fmt.Errorf("waiting for %s: %w", mark, err)
		}
		p.bytes += len(frame)
		regions := bytes.HasPrefix(frame, []byte(`{"type":"regions"`))
		switch {
		case regions && bytes.Contains(frame, []byte(`"stale":true`)):
			return errors.New("the page was told to fetch itself, which this would not count")
		case regions && seen:
			return nil
		}
		seen = seen || !regions && bytes.Contains(frame, []byte(mark))
	}
}

// A stepCost is what one step cost the server, on average.
type stepCost struct {
	bytes int
	cpu   time.Duration
}

// stepCosts compares a step of a 500-step plan with one of a 10-step plan. The real Runbook
// runs both in Auto, with snapshots, while a page watches.
func stepCosts(r *run) ([]line, error) {
	long := size(r, planmode.MaxSteps, 100)
	samples, err := interleave(r,
		func(r *run) (stepCost, error) { return r.runPlans(10, 10) },
		func(r *run) (stepCost, error) { return r.runPlans(1, long) })
	if err != nil {
		return nil, err
	}
	pushed, cpu := func(c stepCost) int { return c.bytes }, func(c stepCost) time.Duration { return c.cpu }
	shortBytes, longBytes := medianOf(samples[0], pushed), medianOf(samples[1], pushed)
	shortCPU, longCPU := medianOf(samples[0], cpu), medianOf(samples[1], cpu)
	const of = " for each step of a watched plan, 500 steps against 10"
	return []line{
		ratioLine("bytes pushed"+of, mostPerStep, longBytes, shortBytes, kilobytes),
		ratioLine("server CPU"+of, mostPerStep, longCPU, shortCPU, millis),
	}, nil
}

// runPlans runs some plans of one length, and counts from each approval to the plan's end.
func (r *run) runPlans(plans, steps int) (sum stepCost, err error) {
	site, err := r.newSite(onBolt, nil)
	if err != nil {
		return sum, err
	}
	s, err := r.serve(anyCores, site.flags...)
	if err != nil {
		return sum, err
	}
	runner, err := r.runbook(s, site.cast)
	if err != nil {
		return sum, err
	}
	var text strings.Builder
	text.WriteString("# Count\n")
	for n := range steps {
		fmt.Fprintf(&text, "\n%d. Write %[1]d to `count.txt`\n\n     ```sh\n     echo %[1]d | tee count.txt\n     ```\n", n+1)
	}
	for range plans {
		cost, err := r.runPlan(s, site.person, wire.NewSession{RunnerID: runner, PlanMode: true, Text: text.String()})
		if err != nil {
			return sum, err
		}
		sum = stepCost{sum.bytes + cost.bytes, sum.cpu + cost.cpu}
	}
	return stepCost{sum.bytes / (plans * steps), sum.cpu / time.Duration(plans*steps)}, nil
}

func (r *run) runPlan(s *server, person string, draft wire.NewSession) (cost stepCost, err error) {
	var session wire.Session
	if err := s.call(person, "POST", "/sessions", draft, &session); err != nil {
		return cost, err
	}
	page, err := r.watchPage(s, person, session)
	if err != nil {
		return cost, err
	}
	defer page.conn.CloseNow()
	path := "/sessions/" + session.ID
	if err := cmp.Or(page.until(`"name":"exit_plan_mode"`), s.call(person, "GET", path, nil, &session)); err != nil {
		return cost, err
	}
	var review planmode.Prompt
	if err := json.Unmarshal(session.Pending[0].Payload, &review); err != nil {
		return cost, err
	}
	approval := responseTo(planmode.EventExitPlanMode, session.ID, planmode.MakeCall{ToolCallID: review.ToolCallID},
		planmode.Response{Approved: new(true), Execution: planmode.Auto})
	before, beforeErr := s.cpu()
	page.bytes = 0
	if err := cmp.Or(beforeErr, s.call(person, "POST", path+"/responses", approval, nil)); err != nil {
		return cost, err
	}
	err = page.until(`"name":"turn_ended"`)
	after, afterErr := s.cpu()
	if err := cmp.Or(err, afterErr, s.call(person, "GET", path, nil, &session)); err != nil {
		return cost, err
	}
	if last := session.Plan.Steps[len(review.Steps)-1]; last.Status != planmode.StepCompleted || last.Diff == nil {
		return cost, fmt.Errorf("the last step is %s, with the diff %v", last.Status, last.Diff)
	}
	return stepCost{page.bytes, after - before}, nil
}

// runbook starts a real runner in an empty folder, and returns its id.
func (r *run) runbook(s *server, who cast) (id string, err error) {
	work, err := os.MkdirTemp(r.dir, "work")
	if err != nil {
		return "", err
	}
	cmd, err := r.command(anyCores, r.binary, "agent", "--server", s.url, "--token", who.agent, "--workspace", work)
	if err != nil {
		return "", err
	}
	cmd.Env = append(cmd.Env, "PATH=/usr/bin:/bin")
	if _, err := r.start(cmd); err != nil {
		return "", err
	}
	err = r.await(func() error {
		var reply struct{ Runners []wire.Runner }
		if err := s.call(who.person, "GET", "/runners", nil, &reply); err != nil || len(reply.Runners) == 0 {
			return cmp.Or(err, errors.New("no runner has registered"))
		}
		id = reply.Runners[0].ID
		return nil
	})
	return id, err
}

// commentCost counts what a page is sent for a short comment on a long plan, in review with Runbook,
// whose page holds the most copies of the text.
func commentCost(r *run) ([]line, error) {
	site, err := r.newSite(onBolt, nil)
	if err != nil {
		return nil, err
	}
	s, err := r.serve(anyCores, site.flags...)
	if err != nil {
		return nil, err
	}
	runner, err := r.runbook(s, site.cast)
	if err != nil {
		return nil, err
	}
	var session wire.Session
	if err := s.call(site.person, "POST", "/sessions", wire.NewSession{RunnerID: runner, PlanMode: true, Text: longPlan(1)}, &session); err != nil {
		return nil, err
	}
	page, err := r.watchPage(s, site.person, session)
	if err != nil {
		return nil, err
	}
	defer page.conn.CloseNow()
	if err := page.until(`"name":"exit_plan_mode"`); err != nil {
		return nil, err
	}
	page.bytes = 0
	comment := map[string]any{"plan_number": 1, "revision": 1, "step": 7, "text": "Is this still needed?"}
	if err := s.call(site.person, "POST", "/sessions/"+session.ID+"/comments", comment, nil); err != nil {
		return nil, err
	}
	err = page.until(`"name":"comment_added"`)
	return []line{{
		measure: "pushed for a short comment on a 97 KB plan", target: "at most 20 KB",
		figure: kilobytes(page.bytes), verdict: judge(page.bytes <= mostPerComment),
	}}, err
}

// longPlan is 97 KB, and differs from one revision to the next in a line.
func longPlan(revision int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# Move the orders\n\nThis is draft %d.\n", revision)
	for n := 1; text.Len() < 97_000; n++ {
		fmt.Fprintf(&text, "\n## Step %d: Move table %[1]d\n\n%s\n\n```sh\necho %[1]d\n```\n", n,
			strings.Repeat(fmt.Sprintf("Copy the rows of `orders_%d` in batches, and compare the counts. ", n), 14))
	}
	return text.String()
}
