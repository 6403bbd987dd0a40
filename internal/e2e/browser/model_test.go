package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

const (
	greeting  = "#!/bin/sh\necho hello\n"
	firstPlan = "# Greet in French\n\n## Steps\n\n1. Translate the greeting\n"
	fullPlan  = firstPlan + "2. Run the checks\n3. Write the changelog\n"
	mendPlan  = firstPlan + "2. Add the missing check and run it\n3. Write the changelog\n"
)

func TestAModelPlansIsRevisedFailsAndFinishes(t *testing.T) {
	for _, format := range llmtest.Formats() {
		t.Run(string(format), func(t *testing.T) {
			s := newStudio(t, format,
				saying("This needs a plan.", llmtest.Use("enter_plan_mode", fields{"reason": "It touches the script and its checks."})),
				llmtest.Reply{Text: "I will read the project first.", Thinking: "Look before planning.", Calls: []llm.Call{
					llmtest.Call("glob", fields{"pattern": "*.sh"}),
					llmtest.Call("read_file", fields{"file_path": "greet.sh"}),
				}},
				llmtest.Use("exit_plan_mode", fields{"plan": firstPlan}),
				llmtest.Use("exit_plan_mode", fields{"plan": fullPlan}),

				translate(),
				stepEnds("completed", "The script says bonjour."),
				llmtest.Use("bash", fields{"command": "sh check.sh"}),
				stepEnds("failed", "There is no check.sh."),
				llmtest.Use("exit_plan_mode", fields{"plan": mendPlan}),

				llmtest.Use("write_file", fields{"file_path": "check.sh", "content": "sh greet.sh | tee said.txt\n"}),
				llmtest.Use("bash", fields{"command": "sh check.sh"}),
				stepEnds("completed", "The check passes."),
				llmtest.Use("write_file", fields{"file_path": "CHANGES.md", "content": "Greets in French.\n"}),
				stepEnds("completed", "The changelog is written."),
				llmtest.Say("The greeting is in French now."),
			)
			s.sees("Give the agent a task", s.model.Model+" on")
			s.photograph("home")
			s.write("Message", "Make the greeting French.")
			s.click("Start session")
			s.sees("It touches the script and its checks.", s.model.Model)
			s.click("Enter Plan Mode")

			s.seesSteps("pending")
			s.click("2 tool calls")
			s.sees("read_file", "greet.sh", "Tokens: ")
			s.told("echo hello")
			s.seesNo("echo hello") // a tool is folded to its line
			s.click("Revise")
			s.write("Feedback", "Check it, and note the change.")
			s.click("Send feedback")
			s.seesSteps("pending", "pending", "pending")
			s.told("Check it, and note the change.")

			s.click("Manual Confirm")
			s.click("Approve and Exit revision 2")
			s.sees("Execute this step")
			s.holds("greet.sh", greeting)
			s.click("Execute this step")
			s.seesSteps("completed", "pending", "pending")
			s.holds("greet.sh", "#!/bin/sh\necho bonjour\n")
			s.await(`document.querySelector(".subject a")?.innerText === "Run the checks"`)
			s.click("Execute this step")
			s.seesSteps("completed", "failed", "pending")
			s.sees("There is no check.sh.", "Retry")
			s.await(`document.querySelector("[data-status=failed] .tools .bad[aria-label=Failed]")`)
			s.photograph("failed")

			s.click("Revise remaining plan")
			s.write("Feedback", "Write that check yourself.")
			s.click("Send feedback")
			s.sees("Revision 3", "Add the missing check")
			s.seesSteps("completed", "pending", "pending")
			s.told("Write that check yourself.", "The script says bonjour.", "There is no check.sh.")
			s.holds("check.sh", "")

			s.click("Auto Execute")
			s.click("Approve and Exit revision 3")
			s.seesSteps("completed", "completed", "completed")
			s.sees("The greeting is in French now.")
			s.holds("said.txt", "bonjour\n")
			s.holds("CHANGES.md", "Greets in French.\n")
			s.await(`document.querySelectorAll(".step")[1].querySelector(".tools").textContent.includes("bonjour")`)
			s.unfoldAll()
			s.photograph("done")
		})
	}
}

func TestTextStreamsToEveryTabAndAnEditWaitsAsADiff(t *testing.T) {
	for _, format := range llmtest.Formats() {
		t.Run(string(format), func(t *testing.T) {
			cut, whole := make(chan struct{}), make(chan struct{})
			edit := saying("I will **translate** it.", translate())
			edit.Hold = whole
			s := newStudio(t, format,
				llmtest.Reply{Status: 401, Message: "invalid key"},
				llmtest.Reply{Text: "A false start", Hold: cut, CutStream: true},
				edit,
				llmtest.Say("Translated."),
				llmtest.Reply{Text: "Never finished", Hold: make(chan struct{})},
			)
			s.write("Message", "Hello?")
			s.click("Start session")
			s.sees("stopped early", "key")
			second := s.browser.newTab(s.server.URL)
			second.open(read[string](s.tab, `location.href`))
			second.link("live")
			s.link("live")
			typing := func(text string) {
				t.Helper()
				s.await(`typing.textContent === %s`, text)
				second.await(`typing.textContent === %s`, text)
			}

			s.write("Message", "Make the greeting French.")
			s.click("Send")
			typing("A false start")
			close(cut)
			typing("I will **translate** it.")
			second.write("Message", "Keep it short.")
			second.click("Send")
			s.sees("queued while the agent worked")
			s.photograph("streaming")
			close(whole)
			typing("")
			second.await(`document.querySelector(".entry.agent strong")?.innerText === "translate"`)

			const coloured = `[...document.querySelectorAll(%s)].some(span => span.innerText.includes(%s))`
			second.await(coloured, "#asks .hl-removed", "-echo hello")
			second.await(coloured, "#asks .hl-added", "+echo bonjour")
			s.holds("greet.sh", greeting)
			s.photograph("diff")
			second.click("Allow")
			s.sees("Translated.", "Idle")
			s.holds("greet.sh", "#!/bin/sh\necho bonjour\n")
			s.told("Keep it short.")

			s.write("Message", "And now?")
			s.click("Send")
			typing("Never finished")
			second.click("Cancel")
			typing("")
		})
	}
}

func TestWithNoSandboxThePageSaysWhyACommandWaits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only bubblewrap is looked for on PATH")
	}
	s := &studio{browser: launch(t), machine: rig.NewMachine(t)}
	// A sandbox that cannot start, as where user namespaces are forbidden.
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "bwrap"), []byte("#!/bin/sh\necho 'not permitted here' >&2\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.machine.Env = append(s.machine.Env, "PATH="+bin+":/usr/bin:/bin")
	s.start(t, llmtest.OpenAI, llmtest.Use("bash", fields{"command": "wc -l greet.sh"}))
	s.server.Await(`Sandbox: none`)

	s.write("Message", "How long is the script?")
	s.click("Plan Mode")
	s.click("Start session")
	s.sees("No sandbox: ", "each command waits for a person", "wc -l greet.sh", "Allow")
	s.photograph("no-sandbox")
}

func TestAModelsSessionWaitsThroughARestartWithoutIt(t *testing.T) {
	s := newStudio(t, llmtest.OpenAI, translate(), llmtest.Say("Translated."))
	s.watch.excuseOutage()
	s.write("Message", "Make the greeting French.")
	s.click("Start session")
	s.sees("+echo bonjour")
	s.server.Interrupt()

	plain := s.machine.Up()
	plain.Await(`OPENAI_API_KEY is set.*--model openai/NAME`)
	var sessions wire.Sessions
	plain.Admin.Do(http.MethodGet, "/sessions", nil, &sessions)
	if online := plain.Admin.AwaitRunner(); online == sessions.Sessions[0].RunnerID {
		t.Fatal("Runbook has taken the model's sessions")
	}
	plain.Interrupt()

	s.server.Restart()
	s.link("live")
	s.click("Allow")
	s.sees("Translated.")
	s.holds("greet.sh", "#!/bin/sh\necho bonjour\n")
}

func TestTheExampleRunsBesideAModel(t *testing.T) {
	s := newStudio(t, llmtest.Anthropic)
	s.click("Run the example")
	s.click("Auto Execute")
	s.click("Approve and Exit revision 1")
	s.seesSteps("completed", "completed", "completed", "completed")
	s.seesTheRevenue()
}

// Pieces of text and events travel apart, so each order of arrival is played here.
func TestStreamedTextSurvivesAnyOrderOfArrival(t *testing.T) {
	r := newRoom(t)
	r.openHome()
	r.run(`import(new URL("typing.js", document.querySelector("script[type=module]").src)).then(({Typing}) => {
		const box = document.createElement("p"), typing = new Typing(box);
		typing.add({seq: 3, text: "stored "});
		typing.add({seq: 4, text: "early "});
		typing.settle([{seq: 4, name: "assistant_message"}]);
		typing.add({seq: 3, text: "late "});
		typing.add({seq: 5, text: "next"});
		window.typed = box.textContent;
	})`)
	r.await(`window.typed`)
	if got := read[string](r.tab, `window.typed`); got != "early next" {
		t.Errorf("the page shows %q", got)
	}
}
