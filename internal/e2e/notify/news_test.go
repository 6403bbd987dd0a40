package notify

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

func TestTwoReplicasTellOfAPlanAndItsEndOnce(t *testing.T) {
	t.Parallel()
	chat := notifytest.NewReceiver(t)
	flags := append(webhookFlags(chat), "--webhook-events", "plan,finished", "--redis", redistest.Start(t).URL)
	server := rig.NewMachine(t).Serve(flags...)
	other := rig.NewMachine(t).Serve(flags...)
	owner, agent := server.Admin, server.Admin.NewAgent("Agent").At(other.URL)
	id := review(agent)
	await(t, chat, 1)

	anaID, ana := owner.NewColleague("Ana Silva")
	owner.Do(http.MethodPut, "/sessions/"+id+"/members/"+anaID, rig.Fields{"role": "viewer"}, nil)
	comment := owner.Comment(id, "exit_plan_mode", "Report", "To whom, @Ana Silva?")
	ana = ana.At(other.URL)
	var before, after wire.WaitingList
	ana.Do(http.MethodGet, "/inbox", nil, &before)
	ana.Do(http.MethodPost, "/sessions/"+id+"/comments/"+comment.ID+"/seen", nil, nil)
	ana.At(server.URL).Do(http.MethodGet, "/inbox", nil, &after)
	if len(before.Unread) != 1 || before.Unread[0].Reason != "mention" || !strings.HasSuffix(before.Unread[0].URL, comment.ID) || after.Unread != nil {
		t.Errorf("Ana's inbox was %+v, and then %+v", before, after)
	}

	// A guest is not offered Ana, who has written nothing.
	var link struct{ URL string }
	owner.Do(http.MethodPost, "/sessions/"+id+"/links", rig.Fields{"role": "approver"}, &link)
	guest := rig.NewVisitor(t).Following()
	guest.Post(server.URL+"/join", url.Values{"name": {"Visitor"}, "link": {path.Base(link.URL)}}).Expect(http.StatusOK)
	if list := guest.Get(server.URL + "/sessions/" + id + "/mentionable").Expect(http.StatusOK).Body; !strings.Contains(list, "Admin") || strings.Contains(list, "Ana") {
		t.Errorf("a guest is offered %s", list)
	}

	owner.In(id).Approve("auto")
	for i, name := range []string{"first", "second"} {
		agent.Call(id, "next_step", "start-"+name, nil)
		agent.Call(id, "finish_step", "finish-"+name, rig.Fields{"step": i + 1, "status": "completed"})
	}
	await(t, chat, 2)

	// A change after a restart has the session noted again. The next plan marks the end of the wait for a repeat.
	server.Interrupt()
	server.Restart()
	owner.Do(http.MethodPatch, "/sessions/"+id, rig.Fields{"title": "Later"}, nil)
	owner.Do(http.MethodGet, "/inbox", nil, nil)
	next := review(agent)
	await(t, chat, 3)
	if r := chat.Requests(); len(r) != 3 || !strings.Contains(string(r[1].Body), `"plan.finished"`) || !strings.Contains(string(r[2].Body), next) {
		t.Errorf("the chat has %s", r)
	}
}
