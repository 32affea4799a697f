package handlers

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

const (
	alertSettingsPath = "settings/alerts"
	scheduleField     = "recheck.every_hours"
)

// AlertSettings shows a project's channels, and its schedule for checking again.
func (p *Pages) AlertSettings(c echo.Context) error { return p.showSettings(c, alertsTab()) }

// SaveAlertSettings changes a project's channels and schedule.
func (p *Pages) SaveAlertSettings(c echo.Context) error { return p.saveSettings(c, alertsTab()) }

// SendTest sends a test to one channel, and says what became of it.
func (p *Pages) SendTest(c echo.Context) error {
	to := models.Destination{Medium: models.Medium(c.FormValue("channel")), Address: c.FormValue("address")}
	delivery, err := p.service.SendTest(contextOf(c), c.Param("slug"), to)
	if err != nil {
		return err
	}
	return redirectWith(c, views.ProjectURL(delivery.Project, alertSettingsPath), views.TestedNotice(delivery))
}

func alertsTab() settingsTab {
	return settingsTab{
		path: alertSettingsPath,
		fill: func(project models.Project) url.Values {
			values := channelValues(project.Notify)
			values.Set(scheduleField, strconv.Itoa(project.Recheck.EveryHours))
			return values
		},
		read: func(form *views.Form, project *models.Project) {
			if faults := channelsWithNoAddress(form.Values, channelValues(project.Notify)); len(faults) > 0 {
				form.Faults = faults
				return
			}
			project.Recheck.EveryHours, project.Notify = wholeIn(form, scheduleField), channelsIn(form.Values)
			// Faults count the channels without the blank rows, so the form is renumbered in the same way.
			maps.DeleteFunc(form.Values, func(name string, _ []string) bool { return groupOf(name) == "notify" })
			maps.Copy(form.Values, channelValues(project.Notify))
		},
		view: views.AlertSettings,
	}
}

func channelValues(channels []models.Channel) url.Values {
	values := url.Values{}
	for i, channel := range channels {
		set := func(key, value string) { values.Set(views.ChannelField(i+1, key), value) }
		for _, topic := range models.Topics() {
			set("events."+string(topic), tickText(channel.Hears(topic)))
		}
		switch {
		case channel.Slack != "":
			set("slack", channel.Slack)
		case channel.Webhook != "":
			set("webhook", channel.Webhook)
			set("secret", channel.Secret)
		default:
			set("email", strings.Join(channel.Email, ", "))
		}
	}
	return values
}

// channelsWithNoAddress finds the new rows whose secret or ticks would be lost. An emptied old row is removed.
func channelsWithNoAddress(posted, shown url.Values) (faults []models.Fault) {
	for number := 1; number <= len(posted); number++ {
		for _, medium := range models.Media() {
			address := views.ChannelField(number, string(medium))
			isBlank := posted.Has(address) && strings.TrimSpace(posted.Get(address)) == "" && !shown.Has(address)
			if isBlank && isFilledBeyond(posted, shown, views.ChannelField(number, "")) {
				faults = append(faults, models.Fault{Field: address, Message: "give an address, or clear the rest of this channel"})
			}
		}
	}
	return faults
}

func channelsIn(values url.Values) (channels []models.Channel) {
	for number := 1; number <= len(values); number++ {
		get := func(key string) string { return strings.TrimSpace(values.Get(views.ChannelField(number, key))) }
		channel := models.Channel{Slack: get("slack"), Webhook: get("webhook"), Secret: get("secret")}
		for address := range strings.FieldsFuncSeq(get("email"), func(r rune) bool { return r == ',' || r == ';' }) {
			if address = strings.TrimSpace(address); address != "" {
				channel.Email = append(channel.Email, address)
			}
		}
		channel.Events = slices.DeleteFunc(models.Topics(), func(topic models.Topic) bool { return get("events."+string(topic)) == "" })
		// The default is not written down, so that saving the form unchanged changes nothing.
		if slices.Equal(channel.Events, []models.Topic{models.TopicCritical}) {
			channel.Events = nil
		}
		if channel.Slack != "" || channel.Webhook != "" || len(channel.Email) > 0 {
			channels = append(channels, channel)
		}
	}
	return channels
}
