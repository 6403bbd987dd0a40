package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestARunOfToolCallsIsOneLine(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.use("Read", fields{"file_path": "store.go"}, "")
	r.sees("store.go")
	r.use("MultiEdit", fields{"file_path": "cookie.go", "edits": []fields{{"old_string": "Secure: true", "new_string": "Secure: false"}}}, "")
	r.post("tool_started", fields{"id": "last", "tool": "Bash", "input": fields{"command": "go vet"}})
	r.sees("3 tool calls · 1 edit · 1 command", "go vet") // which is still at work
	r.seesNo("store.go")
	r.post("tool_completed", fields{"id": "last", "failed": true})
	r.say("That failed.")
	r.use("Read", fields{"file_path": "alone.go"}, "")

	for range 2 {
		r.sees("3 tool calls · 1 edit · 1 command · 1 failed", "alone.go")
		r.seesNo("go vet")
		r.click("3 tool calls")
		r.click("• MultiEdit")
		r.sees("-Secure: true\n+Secure: false")
		r.seesNo("old_string")
		r.open(r.session.URL)
	}
}

func TestOutputKeepsItsColoursAndOneLineForAProgressBar(t *testing.T) {
	r := newRoom(t)
	r.approved("auto")
	r.ask("next_step", nil)
	r.post("step_output", fields{"text": "fetching\n\x1b[3"})
	for percent := 0; percent <= 100; percent += 5 {
		r.post("step_output", fields{"text": fmt.Sprintf("%s\r%d%%", map[bool]string{true: "2m", false: "\x1b[32m"}[percent == 0], percent)})
		r.sees(fmt.Sprintf("%d%%", percent))
	}
	r.post("step_output", fields{"text": " done\x1b[0m\n"})
	for range 2 {
		r.await(`document.querySelector(".step .output").innerText.trim() === "fetching\n100% done"`)
		r.await(`[...document.querySelectorAll(".output .t-green")].map(e => e.textContent).join("") === "100% done"`)
		r.open(r.session.URL)
	}
}

func TestSteadyOutputDoesNotPushTheConversationOffThePage(t *testing.T) {
	r := newRoom(t)
	r.approved("auto")
	r.ask("next_step", nil)
	r.postMany(1200, "step_output", fields{"text": "tick\n"})
	r.post("step_output", fields{"text": "panic: the disk is full\nexit status 2\n"})
	r.ask("finish_step", fields{"step": 1, "status": "failed", "summary": "The command failed: exit status 2"})
	r.ask("next_step", nil)
	r.open(r.session.URL)
	r.sees("Tidy the logs, please.", "approved the plan", "More from this step")
	r.seesNo("Nothing has been said")
	r.await(`failure.innerText.endsWith("tick\npanic: the disk is full\nexit status 2\nThe command failed")`)
	r.await(`failure.firstChild.getBoundingClientRect().bottom <= failure.getBoundingClientRect().bottom`)
}

func TestAnOpenPageKeepsOnlyTheLatestEntriesUnlessTheyAreBeingRead(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.postMany(300, "assistant_message", fields{"text": "Chatter"})
	r.say("The last word")
	r.sees("The last word", "Earlier activity")
	r.await(`entries.childElementCount <= 100`)

	r.run(`stream.scrollTop = 0; window.first = entries.firstElementChild`)
	r.postMany(200, "assistant_message", fields{"text": "Chatter"})
	r.say("One more")
	r.sees("One more")
	r.await(`first.isConnected && stream.scrollTop === 0`)
	r.run(`window.expected = earlier.firstChild.href.endsWith("=" + first.id.replace("entry-", ""))`)
	r.await(`expected`)
}

func TestALongToolInputOutlastsUpdatesThatLeaveItOut(t *testing.T) {
	r := newRoom(t)
	r.inStepOne()
	write := func(end string) string {
		return r.ask("approve_tool", fields{"tool": "Write", "input": fields{"content": strings.Repeat("a line\n", 500) + end}})
	}
	first := write("the first ending")
	r.sees("the first ending")
	write("the second ending")
	r.sees("the first ending", "the second ending")
	r.click("Allow")
	r.result(first, fields{"approved": true})
	r.sees("the second ending")
}

func TestPausingAndInterruptingShowWhoAndWhen(t *testing.T) {
	r := newRoom(t)
	r.approved("auto")
	r.ask("next_step", fields{})
	colleague, session := r.colleague("Reviewer"), r.path("")
	colleague.Do(http.MethodPost, session+"/pause", nil, nil)
	colleague.Do(http.MethodPost, session+"/interrupt", fields{"step": 1}, nil)
	r.sees("Reviewer paused Auto Execute", "Reviewer stopped it")
	r.await(`[...entries.querySelectorAll(".entry:not(.note)")].every(entry => entry.querySelector("time"))`)
	r.photograph("who-and-when")
}
