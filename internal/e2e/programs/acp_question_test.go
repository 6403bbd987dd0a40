//go:build agents

package programs_test

import (
	"fmt"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// The other programs give their model no tool for questions when they speak ACP.
func TestACPAgentsQuestionsReachAPersonWhilePlanning(t *testing.T) {
	for name, tool := range map[programs.Name]string{
		programs.Kimi: "AskUserQuestion", programs.ClaudeACP: "AskUserQuestion",
		programs.Qwen: "ask_user_question", programs.CodexACP: "request_user_input",
	} {
		t.Run(string(name), func(t *testing.T) {
			agent := acpAgentNamed(name)
			r := newACPRoom(t, agent)
			question := func(header, text, first, second string) rig.Fields {
				q := rig.Fields{"header": header, "question": text, "options": []rig.Fields{
					{"label": first, "description": "The usual"}, {"label": second, "description": "The other"},
				}}
				switch several := header == "Place"; name {
				case programs.CodexACP:
					q["id"] = strings.ToLower(header)
				case programs.Kimi:
					q["multi_select"] = several
				default:
					q["multiSelect"] = several
				}
				return q
			}
			ask := func(questions ...rig.Fields) acpMove {
				return acpReply(llmtest.Use(tool, rig.Fields{"questions": questions}))
			}
			answer := func(text, options, answer string) {
				t.Helper()
				q := r.question("ask_user")
				if asked := fmt.Sprint(q.Payload["question"], q.Payload["options"]); !strings.HasPrefix(asked, text+"\n") || !strings.HasSuffix(asked, options) {
					t.Fatalf("the person was asked %q, want %q with %s", asked, text, options)
				}
				r.admin.Respond(q, rig.Fields{"answers": []string{answer}})
			}

			results := make(chan string, 1)
			r.once(acpTask,
				ask(question("Tongue", "Which language?", "English", "French"), question("Place", "Where does it go?", "Door", "Hall")),
				func(request llmtest.Request) llmtest.Reply {
					results <- fmt.Sprint(request.Last().Results)
					return ask(question("Tone", "How should it sound?", "Warm", "Formal"))(request)
				})
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			answer("Tongue: Which language?", "[English French]", "French")
			answer("Place: Where does it go?", "[Door Hall]", "Hall")
			r.question("ask_user")
			if result := <-results; !strings.Contains(result, "French") || !strings.Contains(result, "Hall") {
				t.Errorf("the tool's result is %q, want both answers", result)
			}

			// The model plans only once it has read the person's own words.
			const ownWords = "Like a ship's captain"
			r.once("captain", agent.submit(agent, acpDraft)...)
			answer("Tone: How should it sound?", "[Warm Formal]", ownWords)
			r.question("exit_plan_mode")
		})
	}
}
