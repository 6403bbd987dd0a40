package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

// job is a session that a test takes as far as it likes.
type job struct {
	owner, agent *rig.Client
	id           string
	step         int
}

func newJob(owner *rig.Client, agentName, repository, title string) *job {
	j := &job{owner: owner, agent: owner.NewAgent(agentName)}
	j.id = j.agent.NewSession(wire.NewSession{Title: title, PlanMode: true}).ID
	if repository != "" {
		setup := planmode.Setup{Workspace: planmode.Workspace{Folder: "/srv/code", Repository: "https://git.example/" + repository + ".git"}}
		j.agent.Do(http.MethodPost, "/sessions/"+j.id+"/setup", setup, nil)
	}
	return j
}

func (j *job) propose(steps int) *job {
	var plan strings.Builder
	for n := range steps {
		fmt.Fprintf(&plan, "%d. Carry out part %[1]d\n", n+1)
	}
	j.agent.Call(j.id, "exit_plan_mode", "review", fields{"plan": plan.String()})
	return j
}

func (j *job) approve(execution string) *job {
	j.owner.Respond(j.owner.AwaitQuestion(j.id, "exit_plan_mode"), fields{"approved": true, "execution": execution})
	return j
}

// next asks for a step, which starts it unless a person must confirm that.
func (j *job) next() *job {
	j.step++
	j.agent.Call(j.id, "next_step", fmt.Sprint("next-", j.step), nil)
	return j
}

func (j *job) run(outcomes ...string) *job {
	for _, status := range outcomes {
		j.next().agent.Call(j.id, "finish_step", fmt.Sprint("finish-", j.step), fields{"step": j.step, "status": status, "summary": "It ran."})
	}
	return j
}

func (j *job) showTeam() {
	j.owner.Do(http.MethodPut, "/sessions/"+j.id+"/team", fields{"role": "viewer"}, nil)
}

// seesWork waits for home's groups to read as "id: title, title".
func (p *tab) seesWork(groups ...string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("#work section")].map(group =>
		group.id + ": " + [...group.querySelectorAll(".name")].map(a => a.innerText).join(", ")).join("; ") === %s`, strings.Join(groups, "; "))
}

// filterBy chooses by keyboard, typing the start of a choice into a filter's menu.
func (p *tab) filterBy(filter, letter string) {
	p.t.Helper()
	p.run(`document.getElementById("filters").elements.` + filter + `.focus()`)
	p.press(letter)
}

func TestHomeShowsATeamsWork(t *testing.T) {
	r := newRoom(t)
	const ok, failed = "completed", "failed"
	me := r.server.Admin
	_, ana := r.newColleague("Ana Example")
	_, layla := r.newColleague("ليلى المثال")
	old := newJob(me, "Runbook", "acme/infra", "Renew the certificates")
	me.Do(http.MethodPost, "/sessions/"+old.id+"/archive", nil, nil)
	newJob(me, "Claude Code", "acme/shop", "Remove the legacy coupon endpoints").propose(3).approve("auto").run(ok, ok, ok)
	cancelled := newJob(me, "Runbook", "acme/infra", "Rotate the staging database password").propose(4).approve("auto").run(ok)
	me.Do(http.MethodPost, "/sessions/"+cancelled.id+"/cancel", nil, nil)
	newJob(me, "CI", "", "Why is the nightly build slow?")
	newJob(ana, "Gemini CLI", "acme/docs", "Rebuild the search index").propose(2).showTeam()
	newJob(ana, "Runbook", "acme/infra", "Upgrade Postgres to 17 on the replicas").propose(6).approve("auto").run(ok, ok, failed).next().showTeam()
	review := newJob(me, "Claude Code", "acme/shop", "Add an idle timeout to signed-in browsers").propose(5)
	newJob(me, "Claude Code", "acme/billing-reconciliation-service", "Move invoice numbering out of the monolith, and backfill the ledger for every region without downtime").
		propose(12).approve("auto").run(ok, failed).next()
	newJob(me, "OpenCode", "acme/shop", "עדכון ספריית התשלומים לגרסה 4 בכל השירותים, כולל בדיקות קצה לקצה ותיעוד מלא").propose(3).approve("manual").next()
	asking := newJob(me, "Kimi Code", "acme/mobile", "Cache product images offline")
	asking.agent.Call(asking.id, "ask_user", "q", fields{"question": "How much space may the cache take?"})
	newJob(layla, "Claude Code", "acme/mobile", "إضافة دعم اللغة العربية إلى صفحة الدفع").propose(4).approve("auto").run(ok).next().showTeam()
	newJob(me, "Runbook", "acme/infra", "Release 2.14").propose(8).approve("auto").run(ok, ok, ok, ok, ok).next()

	r.open(r.proxy.URL)
	r.await(`[...document.querySelectorAll("#work section")].map(group =>
		group.id + ": " + [...group.querySelectorAll(".state")].map(s => s.innerText).join(", ")).join("; ") === %s`,
		"waiting: Plan to review, Step 2 failed, Step to confirm, Question; running: Running step 6, Running step 2; failed: Step 3 failed; "+
			"recent: Waiting on others, Planning, Cancelled, Done")
	r.await(`["2/6", "acme/infra", "Runbook", "Ana Example"].every(fact => failed.innerText.includes(fact)) && !document.getElementById("sessions")`)
	r.audit("home")
	r.photograph("home")
	for _, width := range []int64{900, 360} {
		r.setViewport(width, 640)
		r.await(`innerWidth === %s && [document.documentElement, main].every(box => box.scrollWidth <= box.clientWidth)`, width)
	}
	r.click("New")
	r.sees("New session", "Run the example", "planroom review PLAN.md")
	r.photograph("new")

	r.open(r.proxy.URL + "/inbox")
	r.await(`inbox.querySelector(".badge.bad")?.innerText === "Failed"`)
	r.photograph("home-inbox")
	r.setViewport(1280, 800)
	r.open(r.proxy.URL + "/sessions/" + review.id)
	r.await(`[...sessions.querySelectorAll("ul")].map(ul => ul.id + ul.children.length).join() === "waiting4,running2,recent5"`)
	r.await(`["waiting", "recent"].every(id => document.getElementById(id).innerText.includes("failed"))`)
	r.photograph("sidebar")
}

func TestHomeChangesAroundWhatIsBeingChosen(t *testing.T) {
	r := newRoom(t)
	r.openHome()
	r.write("Message", "Half a thought")
	shop := newJob(r.server.Admin, "Runbook", "acme/shop", "Shop").propose(2)
	r.sees("Needs you", "Read the plan. Then decide")
	r.await(`document.activeElement.value === "Half a thought"`)

	newJob(r.server.Admin, "Other", "acme/docs", "Docs")
	r.open(r.proxy.URL)
	r.link("live")
	r.seesWork("waiting: Shop", "recent: Docs")
	r.filterBy("agent", "r")
	r.seesWork("waiting: Shop")
	newJob(r.server.Admin, "Other", "acme/docs", "More docs")
	shop.approve("auto").next()
	r.seesWork("running: Shop")
	r.await(`document.activeElement.value === "Runbook" && location.search === "?agent=Runbook"`)

	r.run(`work.querySelector(".name").focus()`)
	shop.agent.Call(shop.id, "finish_step", "end", fields{"step": 1, "status": "failed"})
	r.seesWork("failed: Shop")
	r.await(`document.activeElement.innerText === "Shop"`)
	r.photograph("home-filtered")

	r.run(`location.assign("/#new")`)
	r.await(`location.pathname === "/new"`)
}

func TestHomeFiltersWithoutScripts(t *testing.T) {
	r := newRoom(t)
	newJob(r.server.Admin, "Runbook", "acme/shop", "Shop").propose(2)
	newJob(r.server.Admin, "Other", "acme/docs", "Docs")
	r.disableScripts()
	r.open(r.proxy.URL)
	r.filterBy("agent", "o")
	r.click("Filter")
	r.seesWork("recent: Docs")
	r.filterBy("state", "f")
	r.click("Filter")
	r.sees("No session matches")
	r.photograph("home-unmatched")
	r.click("Show all sessions")
	r.seesWork("waiting: Shop", "recent: Docs")
}
