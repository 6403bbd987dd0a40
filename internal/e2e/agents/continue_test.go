//go:build unix

package agents_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/planmode"
)

const (
	firstDraft  = "# Ship it\n\n1. Build\n2. Deploy\n"
	secondDraft = "# Ship it\n\n1. Build\n2. Test\n3. Deploy\n"
)

// job is a machine that reviews PLAN.md, and has only a server's address and a token.
type job struct {
	*rig.Machine
	t           *testing.T
	admin       *rig.Client
	link, token string
	// work, if set, is the job's folder on every machine.
	work string
}

func newJob(t *testing.T) job {
	t.Helper()
	t.Parallel()
	server := rig.NewMachine(t).Serve()
	return job{t: t, admin: server.Admin, link: server.URL, token: server.Admin.NewAgent("CI").Token}.elsewhere()
}

// elsewhere returns the same job on a new machine.
func (j job) elsewhere() job {
	j.Machine = rig.NewMachine(j.t)
	j.Work = cmp.Or(j.work, j.Work)
	j.Env = append(j.Env, "PLANROOM_SERVER="+j.link, "PLANROOM_TOKEN="+j.token)
	return j
}

func (j job) start(plan string, flags ...string) *rig.Process {
	j.t.Helper()
	j.WriteFile("PLAN.md", plan)
	return j.Start(append([]string{"review", "PLAN.md"}, flags...)...)
}

// wait starts a review, and returns once its plan is up.
func (j job) wait(plan string, flags ...string) (*rig.Process, session) {
	j.t.Helper()
	p := j.start(plan, flags...)
	return p, sessionOf(j.t, p, j.admin)
}

// leave puts a plan up, and leaves it there.
func (j job) leave(plan string, flags ...string) session {
	j.t.Helper()
	p, s := j.wait(plan, append(flags, "--wait", "0s")...)
	expectExit(j.t, p, 3, "")
	return s
}

// verdict is what --json prints.
type verdict struct {
	Verdict         string             `json:"verdict"`
	SessionID       string             `json:"session_id"`
	URL             string             `json:"url"`
	Revision        int                `json:"revision"`
	Plan            string             `json:"plan"`
	Feedback        string             `json:"feedback"`
	Comments        []planmode.Comment `json:"comments"`
	EarlierFeedback string             `json:"earlier_feedback"`
}

func (j job) look(plan string) *rig.Process {
	j.t.Helper()
	return j.start(plan, "--wait", "0s", "--json")
}

// expectVerdict checks the exit status, and the JSON that goes with it.
func (s session) expectVerdict(p *rig.Process, want string, revision int) (got verdict) {
	s.t.Helper()
	code := p.Wait()
	decoder := json.NewDecoder(strings.NewReader(p.Stdout()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&got); err != nil || decoder.More() {
		s.t.Fatalf("exit status %d with %q on stdout: %v", code, p.Stdout(), err)
	}
	wantCode := map[string]int{"approved": 0, "rejected": 1, "cancelled": 2, "pending": 3}[want]
	if code != wantCode || got.Verdict != want || got.Revision != revision || (got.Plan != "") != (want == "approved") ||
		got.SessionID != s.SessionID || got.URL != s.Now().URL {
		s.t.Fatalf("exit status %d with %+v, want %s for revision %d in %s", code, got, want, revision, s.SessionID)
	}
	return got
}

func (s session) reject(feedback string) {
	s.t.Helper()
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": feedback})
}

func (s session) expectSame(other session, want bool) {
	s.t.Helper()
	if (s.SessionID == other.SessionID) != want {
		s.t.Fatalf("the sessions are %s and %s, and should be the same: %t", s.SessionID, other.SessionID, want)
	}
}

func TestAReviewContinuesOnNewMachinesAndOtherReplicas(t *testing.T) {
	t.Parallel()
	redis := "redis://" + redistest.Start(t).Addr
	one := rig.NewMachine(t).Serve("--redis", redis)
	two := rig.NewMachine(t).Serve("--redis", redis, "--public-url", one.URL)
	j := job{t: t, admin: one.Admin, link: one.URL, token: one.Admin.NewAgent("CI").Token, work: t.TempDir()}
	other := j
	other.link = strings.Replace(two.URL, "127.0.0.1", "localhost", 1)

	p, s := j.elsewhere().wait(firstDraft)
	rig.Contains(t, refusal(t, other.elsewhere().start(firstDraft, "--session", s.SessionID)), "Another process is waiting")
	s.Post("comments", rig.Fields{"plan_number": 1, "revision": 1, "step": 2, "text": "To where?"})
	s.reject("Add a test.")
	if code := p.Wait(); code != 1 {
		t.Fatalf("exit status %d", code)
	}
	s.expectVerdict(other.elsewhere().look(secondDraft), "pending", 2)
	s.expectVerdict(j.elsewhere().look(strings.ReplaceAll("\ufeff"+secondDraft, "\n", "\r\n")), "pending", 2)
	s.approve("manual")
	got := s.expectVerdict(other.elsewhere().look(secondDraft), "approved", 2)
	if got.Plan != secondDraft || len(got.Comments) != 1 || got.Comments[0].Text != "To where?" || got.EarlierFeedback != "" {
		t.Errorf("the verdict is %+v", got)
	}
	s.expectSame(j.elsewhere().leave(secondDraft), false)
}

func refusal(t *testing.T, p *rig.Process) string {
	t.Helper()
	expectExit(t, p, 2, "")
	return p.Stderr()
}

func TestAnUnchangedTextGoesUpAgainOnceItsRejectionIsCollected(t *testing.T) {
	j := newJob(t)
	p, s := j.wait(firstDraft, "--wait", "50ms")
	expectExit(t, p, 3, "")
	s.reject("Not today.")
	if got := s.expectVerdict(j.look(firstDraft), "rejected", 1); got.Feedback != "Not today." {
		t.Errorf("the feedback is %q", got.Feedback)
	}
	p, _ = j.wait(firstDraft, "--wait", "1h", "--json")
	rig.Contains(t, p.Stderr(), "the text has not changed")
	s.approve("manual")
	s.expectVerdict(p, "approved", 2)
}

func TestAVerdictIsOnlyForTheTextThatItWasGivenOn(t *testing.T) {
	j := newJob(t)
	s := j.leave(firstDraft)
	s.Answer("exit_plan_mode", rig.Fields{"approved": true, "feedback": "Mind the gap.", "plan": firstDraft + "3. Announce\n"})
	got := s.expectVerdict(j.look(secondDraft), "pending", 3)
	rig.Contains(t, got.EarlierFeedback, "Mind the gap.")
	rig.Contains(t, got.EarlierFeedback, "+3. Announce")

	s.reject("Test what?")
	p := j.look(firstDraft)
	if got := s.expectVerdict(p, "pending", 4); got.Feedback != "" || !strings.Contains(got.EarlierFeedback, "Test what?") {
		t.Errorf("the verdict is %+v", got)
	}
	rig.Contains(t, p.Stderr(), "Test what?")

	p, _ = j.wait(secondDraft)
	j.WriteFile("PLAN.md", firstDraft)
	s.approve("manual")
	expectExit(t, p, 0, secondDraft)
	rig.Contains(t, p.Stderr(), "PLAN.md has changed since it was put up")
}

func TestCancelOverridesAVerdictThatWasNotCollected(t *testing.T) {
	j := newJob(t)
	for _, approved := range []bool{true, false} {
		s := j.leave(firstDraft)
		s.Answer("exit_plan_mode", rig.Fields{"approved": approved, "feedback": "On Monday."})
		s.Cancel()
		rig.Contains(t, s.expectVerdict(j.look(firstDraft), "cancelled", 1).EarlierFeedback, "On Monday.")
	}
}

func TestRacingProcessesCollectAnApprovalOnce(t *testing.T) {
	j := newJob(t)
	s := j.leave(firstDraft).approve("manual")
	var racers []*rig.Process
	for _, flags := range [][]string{nil, {"--session", s.SessionID}, nil, {"--session", s.SessionID}} {
		racers = append(racers, j.Start(append([]string{"review", "PLAN.md", "--wait", "0s"}, flags...)...))
	}
	var approvals int
	for _, p := range racers {
		if p.Wait() == 0 || p.Stdout() != "" {
			approvals++
		}
	}
	if approvals != 1 {
		t.Errorf("%d processes got the approval", approvals)
	}
}

func TestAProcessThatWaitsIsLeftAloneUntilItDies(t *testing.T) {
	j := newJob(t)
	first, s := j.wait(firstDraft)
	second, other := j.wait(secondDraft, "--wait", "1h")
	s.expectSame(other, false)
	rig.Contains(t, second.Stderr(), "Another process is waiting")

	first.Kill()
	second.Signal(syscall.SIGTERM) // as a shell's timeout does
	rig.Contains(t, refusal(t, second), "not withdrawn")
	// Each text finds its own review, whichever changed last.
	s.approve("manual")
	other.reject("Too late.")
	expectExit(t, j.start(firstDraft), 0, firstDraft)
	expectExit(t, j.start(secondDraft), 1, "Too late.\n")
}

func TestAProcessThatWasTakenOverGetsNoApproval(t *testing.T) {
	j := newJob(t)
	freeze := func(plan string) (frozen, next *rig.Process, s session) {
		m := j.elsewhere()
		frozen, s = m.wait(plan)
		frozen.Signal(syscall.SIGSTOP)
		t.Cleanup(func() { frozen.Signal(syscall.SIGCONT) })
		return frozen, m.start(plan), s
	}
	// One wakes while the next process waits, and one after it has collected the approval.
	early, waiting, s := freeze("# Another plan\n")
	late, collecting, decided := freeze(firstDraft)

	s.expectSame(sessionOf(t, waiting, j.admin), true)
	early.Signal(syscall.SIGCONT)
	rig.Contains(t, refusal(t, early), "has taken this review over")
	s.Question("exit_plan_mode")

	decided.approve("manual")
	expectExit(t, collecting, 0, firstDraft)
	late.Signal(syscall.SIGCONT)
	rig.Contains(t, refusal(t, late), "Another process has collected")
}

func TestWhatMakesAReviewTheSame(t *testing.T) {
	j := newJob(t)
	s := j.leave(firstDraft)
	leave := func(p *rig.Process) session {
		t.Helper()
		expectExit(t, p, 3, "")
		return sessionOf(t, p, j.admin)
	}
	j.Env = append(j.Env, "PLANROOM_WAIT=0s")
	s.expectSame(leave(j.Start("review", filepath.Join(j.Work, "PLAN.md"))), true)
	s.expectSame(leave(j.Start("review", j.WriteFile("OTHER.md", firstDraft))), false)
	s.expectSame(j.leave(firstDraft, "--token", j.admin.NewAgent("Other").Token), false)
	for _, name := range []string{"-", "/dev/stdin"} {
		redirected := func() session {
			return leave(j.Run(exec.Command("sh", "-c", `exec "$0" review "$1" < PLAN.md`, rig.Binary(t), name)))
		}
		redirected().expectSame(redirected(), false)
	}

	retitled := strings.Replace(secondDraft, "Ship it", "Ship it twice", 1)
	s.expectSame(j.leave(retitled, "--session", s.Now().URL+"/revisions"), true)
	s.expectSame(j.leave(retitled), true)
	s.expectSame(j.leave(firstDraft), false)
	if got := s.Now().Title; got != "Ship it twice" {
		t.Errorf("the title is %q", got)
	}

	// After --new, only its id finds the earlier review, whose approval must not outlast a rejection.
	s.approve("manual")
	fresh := j.leave(retitled, "--new")
	fresh.reject("No.")
	fresh.expectVerdict(j.look(retitled), "rejected", 1)
	fresh.expectVerdict(j.look(retitled), "pending", 2)
	s.expectVerdict(j.StartWithInput(retitled, "review", "-", "--session", s.SessionID, "--json"), "approved", 2)
}

func TestAFileInGitIsKnownByItsOriginAndPath(t *testing.T) {
	j := newJob(t)
	leave := func(origin, from, name string) session {
		t.Helper()
		m := j.elsewhere()
		rig.Must(t, os.Mkdir(filepath.Join(m.Work, "docs"), 0o700))
		m.WriteFile("docs/PLAN.md", firstDraft)
		p := m.Run(exec.Command("sh", "-c", `git init -q && git remote add origin "$1" && cd "$2" && exec "$0" review --wait 0s "$3"`, rig.Binary(t), origin, from, name))
		expectExit(t, p, 3, "")
		return sessionOf(t, p, j.admin)
	}
	s := leave("https://job:one@git.example/shop.git", ".", "docs/PLAN.md")
	s.expectSame(leave("https://job:two@git.example/shop", "docs", "PLAN.md"), true)
	s.expectSame(leave("https://git.example/bank.git", ".", "docs/PLAN.md"), false)
}

func TestFoldersWithNoOriginKeepTheirReviewsApart(t *testing.T) {
	shop := newJob(t)
	bank := shop.elsewhere()
	s := shop.leave(firstDraft)
	s.reject("Add a test.")
	s.expectSame(bank.leave(secondDraft), false)
	s.expectVerdict(shop.look(firstDraft), "rejected", 1)
}

func TestReviewRefusesWhatCannotBeContinued(t *testing.T) {
	j := newJob(t)
	over := j.leave(firstDraft).approve("manual")
	expectExit(t, j.start(firstDraft), 0, firstDraft)
	for flags, want := range map[string]string{
		"--session " + over.SessionID:          "approval has been collected",
		"--session " + strings.Repeat("a", 20): "no such session",
		"--session ../me":                      "id or URL",
		"--new --session " + over.SessionID:    "only one of them",
		"--run --session " + over.SessionID:    "cannot go with --session",
		"--run --wait 1m":                      "cannot go with --wait",
		"--wait -1s":                           "must not be negative",
	} {
		rig.Contains(t, refusal(t, j.start(firstDraft, append(strings.Fields(flags), "--json")...)), want)
	}
	j.Env = append(j.Env, "PLANROOM_WAIT=1m")
	rig.Contains(t, refusal(t, j.start(firstDraft, "--run")), "PLANROOM_WAIT")
}

func TestARunPrintsJSONAndEndsAPlanThatWasSentBack(t *testing.T) {
	j := newJob(t)
	p, s := j.wait(planOf("true"), "--run", "--json", "--no-diff")
	s.reject("Not on a Friday.")
	rig.Contains(t, s.expectVerdict(p, "rejected", 1).Feedback, "Not on a Friday.")
	if got := s.Now().Plan.Status; got != planmode.PlanCancelled {
		t.Errorf("the plan is %s, and nothing can revise it", got)
	}
	p, s = j.wait(planOf("echo done"), "--run", "--json", "--no-diff", "--new")
	s.approve("auto").expectVerdict(p, "approved", 1)
}

func TestAReviewWorksOnAServerThatCannotContinueOne(t *testing.T) {
	j := newJob(t)
	target, err := url.Parse(j.link)
	rig.Must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }})
	mux.HandleFunc("POST /api/v1/reviews", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"error":{"code":"not_found","message":"The API has no such route."}}`)
	})
	proxy := httptest.NewServer(mux)
	t.Cleanup(proxy.Close)
	j.link = proxy.URL
	j = j.elsewhere()

	p, s := j.wait(firstDraft)
	s.reject("Add a test.")
	expectExit(t, p, 1, "Add a test.\n")
	p, s = j.wait(secondDraft, "--json")
	s.approve("manual").expectVerdict(p, "approved", 1)
	rig.Contains(t, refusal(t, j.look(firstDraft)), "--wait needs a server that can continue")
	rig.Contains(t, refusal(t, j.start(firstDraft, "--session", s.SessionID)), "--session needs a server that can continue")
}
