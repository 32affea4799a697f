package referee_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee/jira/jiratest"
	"referee/referee/refereetest"
)

func TestEveryFaultOfEveryWriteEndsInOneTicket(t *testing.T) {
	faults := []jiratest.Fault{
		jiratest.Reset, jiratest.BadGateway, jiratest.CutBody, jiratest.EmptyReply, jiratest.Late, jiratest.Dropped,
		jiratest.Unavailable, jiratest.Redirect, jiratest.LoginPage, jiratest.RateLimit, jiratest.RateLimitTimed,
	}
	writes := []jiratest.Operation{jiratest.Create, jiratest.Upload, jiratest.Comment}
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := newDesk(t, len(faults))
		for _, fault := range faults {
			t.Run(string(fault), func(t *testing.T) {
				d.with(t, dialect, func(s *jiratest.Site) { s.SearchLag = 9 * time.Minute })
				for _, write := range writes {
					d.jira.Fail(write, fault)
				}
				d.approve()
				if !d.wait().Stuck {
					t.Errorf("after the fault the ticket says %+v", d.wait())
				}
				for round := 0; d.wait().Why != "" && round < 40; round++ {
					// A late write lands only after Referee has looked for it in vain.
					d.after(2 * time.Minute)
					if strings.Contains(d.wait().Why, "was lost") {
						d.jira.CommitLate()
					}
				}
				d.jira.CommitLate()
				d.filedOnce(0)
				if left := d.jira.Pending(); left > 0 {
					t.Errorf("%d faults never struck", left)
				}
			})
		}
	})
}

func TestWritesThatHangAreFoundAgain(t *testing.T) {
	for _, write := range []jiratest.Operation{jiratest.Create, jiratest.Upload, jiratest.Comment} {
		t.Run(string(write), func(t *testing.T) {
			inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
				d := oneFinding(t, dialect, nil)
				ctx, giveUp := context.WithCancel(t.Context())
				d.jira.Fail(write, jiratest.Hang)
				d.jira.During(write, func(bool) { giveUp() })
				d.Decide(t, d.id, models.ChoiceApprove)
				d.elapsed.Add(int64(models.UndoWindow))
				if err := d.Service.JiraRound(ctx, refereetest.Project); err == nil {
					t.Fatal("the round was not cut off")
				}
				d.after(time.Second)
				d.filedOnce(0)
			})
		})
	}
}

func TestAFailedOrAnonymousSearchIsNotAnEmptyOne(t *testing.T) {
	expire := func(silent bool) func(*desk) {
		return func(d *desk) {
			// The token ends between the login and the search.
			d.jira.During(jiratest.Search, func(done bool) {
				d.jira.Configure(func(s *jiratest.Site) { s.Token, s.Anonymous, s.Silent = "another", true, silent })
			})
		}
	}
	fail := func(fault jiratest.Fault) func(*desk) {
		return func(d *desk) { d.jira.Fail(jiratest.Search, fault) }
	}
	spoilers := []func(*desk){expire(false), expire(true), fail(jiratest.LoginPage), fail(jiratest.EmptyReply), fail(jiratest.Unavailable)}
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := newDesk(t, len(spoilers))
		for i, spoil := range spoilers {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				d.with(t, dialect, nil)
				token := d.jira.Settings().Token
				d.jira.Fail(jiratest.Create, jiratest.BadGateway)
				d.approve()
				for range 4 {
					spoil(d)
					d.after(8 * time.Minute)
					d.jira.During(jiratest.Search, nil)
					d.jira.Configure(func(s *jiratest.Site) { s.Token = token })
				}
				if ticket := d.finding().Ticket; ticket.Status != models.TicketSending || ticket.Key != "" {
					t.Fatalf("the doubt was settled without a sound search: %+v", ticket)
				}
				d.after(8 * time.Minute)
				d.filedOnce(0)
			})
		}
	})
}

func TestWithoutLabelsALostTicketIsFoundByItsDescription(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, func(s *jiratest.Site) { s.NoLabels, s.NoPriority, s.SearchLag = true, true, 5*time.Minute })
		d.Change(t, func(p *models.Project) { p.Jira.Priorities = map[models.Severity]string{models.SeverityMajor: "High"} })
		d.jira.Fail(jiratest.Create, jiratest.Reset)
		d.approve()
		d.minutes(8)
		d.filedOnce(0)
	})
}

func TestADoubleIsMarkedAndHasNoVote(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, func(s *jiratest.Site) { s.SearchLag = 30 * time.Minute })
		d.jira.Fail(jiratest.Create, jiratest.Reset)
		d.approve()
		d.minutes(20)
		clone := d.jira.Add(d.hasIssues(2)[0])
		d.minutes(60)

		issues := d.hasIssues(3)
		d.isWhole(issues[0], 0)
		double := issues[1]
		if last := double.Comments[len(double.Comments)-1]; double.Resolution != "Duplicate" || !strings.Contains(last, "duplicate of SHOP-1") {
			t.Errorf("the double is resolved as %q, with the comment %q", double.Resolution, last)
		}
		if issues[2].Key != clone || len(issues[2].Comments) > 0 {
			t.Errorf("a person's clone was touched: %+v", issues[2])
		}
		d.jira.Configure(func(s *jiratest.Site) { s.SearchLag = 0 })
		d.jira.Resolve(double.Key, "Cannot Reproduce")
		d.poll()
		d.hasRecord(models.Record{Confirmed: 1})
	})
}

func TestWhereJiraHidesTicketsOnlyAPersonResends(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := newDesk(t, 2)
		d.with(t, dialect, func(s *jiratest.Site) { s.HidesIssues = true })
		d.approve()
		d.waitsBecause("does not show SHOP-1")

		d.id++
		d.jira.Fail(jiratest.Create, jiratest.Dropped)
		d.approve()
		d.minutes(30)
		d.must(d.Service.RetryTicket(t.Context(), d.id, "reviewer", false))
		d.after(0)
		d.hasIssues(1)
		if !d.wait().NeedsPerson {
			t.Fatalf("the ticket says %+v", d.wait())
		}
		d.must(d.Service.RetryTicket(t.Context(), d.id, "reviewer", true))
		d.after(0)
		d.hasIssues(2)
	})
}

func TestTicketsWaitForJiraAndSayWhy(t *testing.T) {
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := oneFinding(t, dialect, func(s *jiratest.Site) { s.RequiredTeam = true })
		d.jira.Fail(jiratest.ServerInfo, jiratest.RateLimitTimed)
		d.approve()
		d.waitsBecause("fewer requests")
		d.note(models.TicketNote{Text: "Said while it waited."})
		d.after(jiratest.RetryAfter - time.Second)
		if asked := d.jira.Requests(jiratest.ServerInfo); asked != 1 {
			t.Errorf("Jira was asked %d times within its Retry-After", asked)
		}

		d.jira.Configure(func(s *jiratest.Site) { s.LockedOut = true })
		d.after(time.Second)
		d.after(48 * time.Hour)
		d.waitsBecause("CAPTCHA")
		if asked := d.jira.Requests(jiratest.ServerInfo); asked != 2 {
			t.Errorf("a locked account was tried again: %d requests", asked)
		}

		d.jira.Configure(func(s *jiratest.Site) { s.LockedOut, s.Token = false, "renewed" })
		d.must(d.Service.RetryTicket(t.Context(), d.id, "reviewer", false))
		d.after(0)
		d.waitsBecause("does not accept the token")

		d.Change(t, func(p *models.Project) { p.Jira.Token = "renewed" })
		d.after(0)
		d.waitsBecause("Team (customfield_10050), one of Web, Apps")

		d.Change(t, func(p *models.Project) { p.Jira.Fields = map[string]string{"team": "apps"} })
		d.after(0)
		if issue := d.filedOnce(1); issue.Team != "Apps" {
			t.Errorf("the team is %q", issue.Team)
		}
	})
}

func TestAFileThatJiraDoesNotTakeIsLinked(t *testing.T) {
	sites := map[string]func(*jiratest.Site){
		"over the limit":        func(s *jiratest.Site) { s.UploadLimit = 10 },
		"refused on its upload": func(s *jiratest.Site) { s.ProxyLimit = 10 },
		"switched off":          func(s *jiratest.Site) { s.NoAttachments = true },
		"forbidden":             func(s *jiratest.Site) { s.Denied = "CREATE_ATTACHMENTS" },
	}
	inBothDialects(t, func(t *testing.T, dialect jiratest.Dialect) {
		d := newDesk(t, len(sites))
		for name, site := range sites {
			t.Run(name, func(t *testing.T) {
				d.with(t, dialect, site)
				d.approve()
				issue, finding := d.hasIssues(1)[0], d.finding()
				link := "[screenshot.jpg|https://referee.example" + models.EvidencePath(d.id, finding.Attempts[0].Evidence.Screenshot) + "]"
				if len(issue.Attachments) > 0 || len(issue.Comments) != 1 || !strings.Contains(issue.Comments[0], link) || d.wait().Why != "" {
					t.Errorf("the issue has %d attachments and the comments %q; want %s", len(issue.Attachments), issue.Comments, link)
				}
			})
		}
	})
}
