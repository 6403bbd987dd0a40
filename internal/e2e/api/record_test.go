package api

import (
	"fmt"
	"mime"
	"net/url"
	"slices"
	"strings"
	"testing"

	"planroom/internal/store/redis/redistest"
)

func (r *room) planned(title, text string) session {
	r.t.Helper()
	s := r.newSession(fmt.Sprintf(`{"title":%q,"text":"Plan it","plan_mode":true}`, title))
	s.propose("review", text)
	return s
}

// finds expects results, each as "title/plan status", whatever the size of a page.
func (c client) finds(query string, want ...string) {
	c.t.Helper()
	slices.Sort(want) // sessions of one millisecond come in either order
	for _, limit := range []int{1, 20} {
		var got []string
		for cursor := ""; ; {
			page := c.get(fmt.Sprintf("/search?%s&limit=%d&cursor=%s", query, limit, cursor)).is(200)
			for _, hit := range page.each("results") {
				got = append(got, fmt.Sprintf("%s/%v %s", hit.text("title"), hit.at("plan_number"), hit.text("status")))
			}
			if page.at("next_cursor") == nil {
				break
			}
			cursor = page.text("next_cursor")
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			c.t.Errorf("%s, %d at a time, finds %q, want %q", query, limit, got, want)
		}
	}
}

func TestSearch(t *testing.T) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { t.Parallel(); searchIn(newRoom(t)) })
	t.Run("Redis", func(t *testing.T) { t.Parallel(); searchIn(newRoom(t, "--redis", redistest.Start(t).URL)) })
}

func searchIn(r *room) {
	user, colleague := r.colleague("Zoë Approver")

	twice := r.planned("Billing", "1. Rename the Straße column")
	twice.person.send("PUT", "/members/"+user, `{"role":"approver"}`).is(200)
	colleague.post(twice.path+"/responses", twice.response("exit_plan_mode", "review", `"approved":false`)).is(200)
	twice.propose("again", "1. Keep the column")
	twice.respond("exit_plan_mode", "again", `"approved":true,"execution":"auto"`).is(200)
	twice.call("next_step", "n", `{}`).is(200)
	twice.call("finish_step", "f", `{"step":1,"status":"completed"}`).is(200)
	twice.person.post("/messages", `{"text":"More","plan_mode":true}`).is(200)
	twice.propose("second", "1. Index the column")

	shelved := r.planned("移行", "1. データベースをＵＴＦ８に移行する")
	shelved.person.post("/cancel", `{}`).is(200)
	shelved.person.post("/archive", `{}`).is(200)
	r.newSession(`{"title":"Billing notes"}`)

	const first, second, old, notes = "Billing/1 completed", "Billing/2 in_review", "移行/1 cancelled", "Billing notes/<nil> no_plan"
	r.person.finds("", first, second, old, notes)
	r.person.finds("q=BILLING", first, second, notes)
	r.person.finds("q=billing+index", second)
	r.person.finds("q=rename+keep")
	r.person.finds("q="+url.QueryEscape("ﾃﾞｰﾀﾍﾞｰｽ utf8"), old)
	r.person.finds("q="+url.QueryEscape(`"the column"`), first, second)
	r.person.finds("q="+url.QueryEscape(`billing "keep THE column"`), first)
	r.person.finds("q=" + url.QueryEscape(`"column the"`))
	r.person.finds("q=" + url.QueryEscape(`"billing index"`))
	r.person.get("/search?q=keep").ok(`{"results":[{"plan_number":1,"revision":2,"earlier":true}]}`)
	r.person.get("/search?q=index").ok(`{"results":[{"plan_number":2,"revision":1,"earlier":"-"}]}`)
	r.person.finds("status=completed", first)
	r.person.finds("status=archived", old)
	r.person.finds("person="+url.QueryEscape("ZOË"), first)
	r.person.finds("person="+user, first)
	r.person.finds("status=no_plan&person="+r.person.get("/me").text("user_id"), notes)
	r.person.get("/search?q=STRASSE").ok(`{"results":[{"revision":1,"snippet":{"before":"1. Rename the ","match":"Straße","after":" column"}}]}`)
	for _, query := range []string{"status=done", "cursor=x", "q=%ff", "q=" + strings.Repeat("x", 201)} {
		r.person.get("/search?"+query).refused(400, "invalid")
	}

	r.newAgent().finds("")
	colleague.finds("", first, second)
	cursor := colleague.get("/search?limit=1").text("next_cursor")
	twice.person.delete("/members/" + user).is(200)
	colleague.finds("")
	if hits := colleague.get("/search?cursor=" + cursor).is(200).each("results"); len(hits) > 0 {
		r.t.Errorf("a cursor from before the removal finds %d plans", len(hits))
	}
}

func TestRecordTellsAnEarlierPlansStory(t *testing.T) {
	t.Parallel()
	s := newRoom(t).inReview()
	thread := s.person.post("/comments", `{"plan_number":1,"revision":1,"step":2,"text":"By month?"}`).is(200).text("id")
	s.person.post("/comments/"+thread+"/replies", `{"text":"No."}`).is(200)
	s.person.post("/comments/"+thread+"/resolve", `{}`).is(200)
	s.respond("exit_plan_mode", "review", `"approved":false,"feedback":"Shorter"`).is(200)
	s.propose("again", plan)
	s.respond("exit_plan_mode", "again", `"approved":true,"plan":"1. Read\n2. Total\n3. Export\n4. Mail"`).is(200)
	confirm := func(id, answer string) {
		s.call("next_step", id, `{}`).is(200)
		s.respond("confirm_step", id, answer).is(200)
	}
	confirm("a", `"action":"execute"`)
	s.call("finish_step", "fa", `{"step":1,"status":"failed","summary":"No file"}`).is(200)
	confirm("b", `"action":"execute"`)
	s.call("approve_tool", "t", `{"tool":"bash","input":{"command":"ls"}}`).is(200)
	s.respond("approve_tool", "t", `"approved":false`).is(200)
	s.call("finish_step", "fb", `{"step":1,"status":"completed"}`).is(200)
	confirm("c", `"action":"execute_auto"`)
	s.person.post("/pause", `{}`).is(200)
	s.person.post("/interrupt", `{"step":2}`).is(200)
	confirm("d", `"action":"skip"`)
	confirm("e", `"action":"execute"`)
	s.person.post("/cancel", `{}`).is(200)
	s.person.post("/messages", `{"text":"Again","plan_mode":true}`).is(200)
	s.propose("second", plan)
	s.agent.post("/external", `{"tool_call_id":"second","approved":true}`).is(200)

	record := s.person.get("/record/1").ok(`{"plans":2,"status":"cancelled","ended_at":"*","partial":"-",
		"revisions":[{"revision":1},{"revision":2},{"revision":3}],
		"comments":[{"text":"By month?","about":"Total them","replies":[{"text":"No."}],"resolved_by":{"kind":"person"}}],
		"steps":[
			{"title":"Read","status":"completed","attempts":[{"status":"failed","summary":"No file","ended_at":"*"},{"number":2,"status":"completed"}]},
			{"status":"skipped","attempts":[{"status":"failed","interrupted":true}]},
			{"status":"cancelled","attempts":[{"status":"cancelled"}]},
			{"status":"pending","attempts":[]}]}`)
	var deeds []string
	for _, entry := range record.each("timeline") {
		deeds = append(deeds, fmt.Sprint(entry.text("deed"), entry.number("revision")))
	}
	const want = "proposed1 rejected1 proposed2 edited3 approved3 execute3 execute3 denied_tool3 execute_auto3 paused3 interrupted3 skip3 execute3 cancelled3"
	if got := strings.Join(deeds, " "); got != want {
		t.Errorf("the timeline is\n%s, want\n%s", got, want)
	}
	s.person.get("/record/2").ok(`{"status":"external","comments":[],"timeline":[{"deed":"proposed"},{"deed":"external"}]}`)
	s.person.get("/record/3").refused(404, "not_found")
	s.person.get("/record/0").refused(404, "not_found")
}

func TestDownloadsKeepATitleAsText(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.planned(`../Q3 "売上"; <b>[x](y)`, "1. Read\n\n````\n```\n````\n\n## Decisions\n")
	browser := r.signIn().under(s.path + "/record/1/download?format=")
	for format, texts := range map[string][]string{
		"md":   {`# ../Q3 "売上"; \<b\>\[x\](y)` + "\n", "\n`````markdown\n1. Read", "## Decisions\n`````\n"},
		"json": {`"deed": "proposed"`},
	} {
		file := browser.get(format).is(200)
		kind, params, err := mime.ParseMediaType(file.header.Get("Content-Disposition"))
		if err != nil || kind != "attachment" || params["filename"] != "q3-売上-b-x-y-plan-1."+format {
			t.Errorf("Content-Disposition is %q (%v)", file.header.Get("Content-Disposition"), err)
		}
		for _, text := range texts {
			if !strings.Contains(file.body, text) {
				t.Errorf("%q is not in\n%s", text, file.body)
			}
		}
	}
	browser.get("pdf").is(400)
}
