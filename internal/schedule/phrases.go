package schedule

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"hearth/internal/table"
)

// said is what the phrases of a request have told so far.
type said struct {
	repeats, reminds, monthly bool
	cron, folder, date        string
	span                      time.Duration
	weekdays                  []string
	// ahead counts days from today, if dated.
	dated      bool
	ahead      int
	dayOfMonth int
	// clock is set with hour and minute. half is "am" or "pm".
	clock        bool
	hour, minute int
	half         string
	problem      string
}

// phrase is a way of saying part of a time, in English, Vietnamese, Chinese or Russian.
type phrase struct {
	pattern *regexp.Regexp
	// take is given the one group that matched, or the groups in order.
	take func(s *said, groups []string)
}

const (
	each  = `(?:every|each|mỗi|hàng|hằng|cứ|每隔|每个?|кажд\pL+)`
	count = `(\d{1,4}|an?|one|một|一)?`
)

var weekdayNames = [7]string{
	`sundays?|chủ nhật|(?:周|星期|礼拜)[日天]|воскресень\pL+`, `mondays?|thứ (?:hai|2)|(?:周|星期|礼拜)一|понедельник\pL*`,
	`tuesdays?|thứ (?:ba|3)|(?:周|星期|礼拜)二|вторник\pL*`, `wednesdays?|thứ (?:tư|4)|(?:周|星期|礼拜)三|сред(?:[ау]|ам)`,
	`thursdays?|thứ (?:năm|5)|(?:周|星期|礼拜)四|четверг\pL*`, `fridays?|thứ (?:sáu|6)|(?:周|星期|礼拜)五|пятниц\pL+`,
	`saturdays?|thứ (?:bảy|7)|(?:周|星期|礼拜)六|суббот\pL+`,
}

var unitNames = map[time.Duration]string{
	time.Second: `seconds?|giây|秒钟?|секунд\pL*`, time.Minute: `minutes?|mins?|phút|分钟|минут\pL*`, time.Hour: `hours?|giờ|tiếng|个?小时|час(?:а|ов)?`,
	24 * time.Hour: `days?|ngày|天|дня|дней|день`, 7 * 24 * time.Hour: `weeks?|tuần|周|недел\pL+`,
}

// phrases are tried at the start of a text, and the longest match counts.
var phrases = sync.OnceValue(func() (all []phrase) {
	add := func(pattern string, take func(*said, []string)) {
		compiled := regexp.MustCompile(`(?i)^(?:` + pattern + `)`)
		compiled.Longest()
		all = append(all, phrase{compiled, take})
	}
	add(`(?:please )?remind me|(?:hãy )?nhắc (?:tôi|mình|em)|请?提醒我|напомни(?:те)?(?: мне)?|напоминай(?: мне)?`, func(s *said, _ []string) { s.reminds = true })
	add(`cron ((?:\S+ ){4}[\w*/-]+(?:,[\w*/-]+)*)`, func(s *said, g []string) { s.cron = g[0] })
	add(`(?:when|whenever) (?:a |any )?(?:new )?files? (?:arrives?|appears?|lands?|changes?|is added|are added) (?:in|to) (?:the )?(?:folder )?([^,:]+?)(?: folder)?[,:]`+
		`|(?:when|whenever) (?:the )?(?:folder )?([^,:]+?)(?: folder)? changes|(?:mỗi )?khi có (?:tệp|file) mới trong (?:thư mục )?([^,:]+)[,:]`+
		`|每?当 ?([^,，]+?) ?(?:文件夹)?[里中]?有新文件时?|когда в (?:папке )?([^,:]+?) появ\pL+ (?:нов\pL+ )?файлы?`, func(s *said, g []string) { s.folder = strings.Trim(g[0], `"'/ `) })
	add(each+` ?(?:day|ngày|天|日|день)|daily|ежедневно`, func(s *said, _ []string) { s.repeats = true })
	add(`hourly|ежечасно`, func(s *said, _ []string) { s.repeats, s.span = true, time.Hour })
	add(each+` ?(?:month|tháng|月|месяц)|monthly|ежемесячно|of (?:every|each) month`, func(s *said, _ []string) { s.repeats, s.monthly = true, true })
	add(`(?:on )?the (\d\d?)(?:st|nd|rd|th)|(?:vào )?ngày (\d\d?)|(\d\d?) ?[号日]|(\d\d?)(?:-го)? числа`, func(s *said, g []string) { s.dayOfMonth = number(g[0]) })
	add(`(?:every|each) (?:weekday|working day)|on weekdays|(?:mỗi|các) ngày làm việc|每个?工作日|по будням`, func(s *said, _ []string) { s.repeats, s.weekdays = true, []string{"Mon-Fri"} })
	for day, names := range weekdayNames {
		add(`(?:and |và |和|и )?(?:on |next |vào |во? )?(`+each+` ?|по )?(`+names+`)`, func(s *said, g []string) {
			s.repeats, s.weekdays = s.repeats || len(g) > 1 || strings.HasSuffix(g[0], "days"), append(s.weekdays, time.Weekday(day).String()[:3])
		})
	}
	for unit, names := range unitNames {
		span := func(s *said, g []string) { s.span += unit * time.Duration(number(append(g, "1")[0])) }
		add(`(?:in|after|sau|через) `+count+` ?(?:`+names+`)(?: nữa)?|(\d{1,4}|一) ?(?:`+names+`)(?:[之以]?后| nữa)`, span)
		add(each+` ?`+count+` ?(?:`+names+`)`, func(s *said, g []string) { s.repeats = true; span(s, g) })
	}
	for ahead, names := range []string{`today|hôm nay|nay|今天|сегодня`, `tomorrow|ngày mai|(?-i:mai)|明天|завтра`, `(?:the )?day after tomorrow|ngày kia|后天|послезавтра`} {
		add(names, func(s *said, _ []string) { s.dated, s.ahead = true, ahead })
	}
	add(`(?:on |(?:vào )?ngày )?(\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?|\d\d?(?:st|nd|rd|th)? \pL{3,} \d{4}|\pL{3,} \d\d?(?:st|nd|rd|th)?,? \d{4})`, func(s *said, g []string) {
		var known bool
		if s.date, known = table.ParseDay(g[0]); !known {
			s.problem = "the date " + g[0] + " is not clear; write it like 2027-03-24"
		}
	})
	for half, names := range map[string]string{"am": `am|a\.m\.|(?:in the )?morning|sáng|早上|上午|утра|утром|утро`, "pm": `pm|p\.m\.|(?:in the )?(?:afternoon|evening)|tonight|chiều|tối|下午|晚上|вечера|вечером|вечер|дня`} {
		add(`(`+each+` ?)?(?:this )?(?:`+names+`)`, func(s *said, g []string) { s.half, s.repeats = half, s.repeats || len(g) > 0 })
	}
	add(`(?:at )?noon|в полдень`, func(s *said, _ []string) { s.clock, s.hour = true, 12 })
	add(`(?:at |(?:vào )?lúc |vào |в )(\d\d?)(?:[:.](\d\d))?(?: o'clock| час(?:а|ов)?)?|(\d\d?):(\d\d)|(?:(?:vào )?lúc |vào )?(\d\d?) ?(?:giờ|h|点钟?)(?: ?(\d\d|半)分?)?`, (*said).setClock)
	add(`(?:at )?(\d\d?)(?:[:.](\d\d))? ?([ap]m)`, func(s *said, g []string) { s.half = strings.ToLower(g[len(g)-1]); s.setClock(g[:len(g)-1]) })
	return all
})

func (s *said) setClock(groups []string) {
	if s.clock {
		s.problem = "it names two times of day; make a schedule for each"
	}
	s.clock, s.hour, s.minute = true, number(groups[0]), number(append(groups, "0")[1])
}

// number reads digits, and the few words that the patterns allow.
func number(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return cmp.Or(map[string]int{"半": 30}[text], 1)
}
