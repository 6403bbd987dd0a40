package notify

import (
	"net/http"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
	"planroom/internal/store/redis/redistest"
)

const secret = "aGlkZGVuIGR1bW15IGtleSBvZiBhIHRlc3QsIG9ubHk="

func webhookFlags(chat *notifytest.Receiver) []string {
	return []string{"--webhook-url", chat.URL + "/hidden-path", "--webhook-format", "json", "--webhook-secret", secret, "--log-level", "debug"}
}

func TestWebhookOutlivesItsServer(t *testing.T) {
	t.Parallel()
	for _, heir := range []string{"restarted", "another replica"} {
		t.Run(heir, func(t *testing.T) {
			t.Parallel()
			chat := notifytest.NewReceiver(t)
			chat.Answer(http.StatusBadGateway)
			flags := append(webhookFlags(chat), "--metrics-token", secret)
			if heir == "another replica" {
				flags = append(flags, "--redis", redistest.Start(t).URL)
			}
			server := rig.NewMachine(t).Serve(flags...)
			id := review(server.Admin.NewAgent("Agent"))
			server.Await(`notification failed.*answered 502`)
			server.Kill()
			log := server.Stdout() + server.Stderr()

			chat.Answer(http.StatusNoContent)
			failed := len(chat.Requests())
			if heir == "restarted" {
				server.Restart()
			} else {
				server = rig.NewMachine(t).Serve(flags...)
			}
			server.AwaitMetric(secret, `planroom_notifications_total{channel="webhook",outcome="sent"} 1`)

			requests := chat.Requests()
			first, last := requests[0], requests[len(requests)-1]
			verifier, _ := standardwebhooks.NewWebhook(secret)
			rig.Must(t, verifier.Verify(last.Body, last.Header))
			if len(requests) != failed+1 || last.Header.Get("Webhook-Id") != first.Header.Get("Webhook-Id") || !strings.Contains(string(last.Body), id) {
				t.Errorf("after %d failures the chat has %s", failed, requests)
			}
			if log += server.Stderr(); strings.Contains(log, "hidden-path") || strings.Contains(log, secret) {
				t.Errorf("the log has a secret:\n%s", log)
			}
		})
	}
}

func TestStuckWebhookHoldsUpNothing(t *testing.T) {
	t.Parallel()
	chat, phone := notifytest.NewReceiver(t), notifytest.NewDevice(t)
	chat.Hang()
	server := rig.NewMachine(t).Serve(append(webhookFlags(chat), "--push-service", phone.URL)...)
	subscribe(t, server, server.Admin.NewSignInURL(), phone)
	agent := server.Admin.NewAgent("Agent")
	id := review(agent)
	await(t, chat, 1)

	review(agent)
	await(t, phone.Receiver, 2)
	call := server.Admin.In(id).Answer("exit_plan_mode", rig.Fields{"approved": true})
	server.Admin.Do("GET", "/sessions", nil, nil)
	if call.State != "resolved" || strings.Contains(server.Stderr(), "notification failed") {
		t.Errorf("the call is %s, and the webhook must still be open:\n%s", call.State, server.Stderr())
	}
}
