# What the noise of a generated world is put together from. None of its words is in names.yaml.
# An entry starts a line and goes on in indented lines, and // divides its parts. <a|b> is a choice.
# {name} is an entry of that list, or a fact of the persona's, and stays the same throughout one event.
room: |
  the <small|big|glass|corner|upstairs> meeting room
  the <kitchen|post room|back office|reception area>
paper: |
  <staff|supplier|customer|visitor> <handbook|survey|welcome pack|FAQ>
  <spring|autumn|trade|online> <catalogue|brochure|leaflet>
  <induction|packing|returns|opening-up|fire drill> checklist
  {goods} <data sheet|care guide|web page|fitting guide|label copy>
theme: |
  <returns|labelling|packaging|handovers|forecasting|onboarding|stocktaking|customer feedback|record keeping|recycling>
food: |
  <lentil|tomato|leek|mushroom|pumpkin> <soup|pie|risotto|curry>
  <lemon|ginger|carrot|banana|plum> <cake|loaf|muffins>
snack: |
  <biscuits|doughnuts|flapjacks|samosas|brownies|satsumas|pastries|mince pies>
spot: |
  the <old library|canal path|riverside|town hall|botanic glasshouse|north hill|arts centre|cathedral square>
lately: |
  <yesterday|last week|the other day|at the weekend|a few days ago>
outlet: |
  <{city} Evening Post|The Daily Ledger|The Plain Courier|{city} Observer>
opener: |
  <Hope your week is going well|Hope all is well at your end|Sorry for the slow reply on this>.
  <Just a quick one|A short note|A small thing>, <while I remember|before it slips my mind|between meetings>.
  <Following on from|Further to|Thinking about> our chat <in the corridor|over lunch|by the printer> {lately}.
  <This is only for information|Nothing here needs doing|No rush to read this>.
aside: |
  {other} <has seen this too|thought much the same|had a look first> and <had nothing to add|was happy with it>.
  It took <rather longer|less time|more tea> than I expected, mostly because of <the old files|the formatting>.
  I've <kept a copy|put my notes|left the old version> in the usual folder, in case anyone <asks|is curious>.
  By the way, the {snack} in the kitchen are <from {other}|for everyone|nearly gone>.
  <Funnily enough|As it happens>, the {town} people <ran into|asked about|solved> the same thing <last year|in the spring>.
  <None of it changes|It makes no difference to> what we do <day to day|this month>, but I thought you'd like to know.
sign_off: |
  <Thanks|Best|Cheers|Many thanks|All the best|Regards>
work_mail: |
  {Paper}: <my comments|proofread|a few edits> // I've been through the {paper}. It reads well on the whole, though
    <the opening is too long|two of the headings say the same thing|the pictures are out of date>, and I found {few}
    <typos|broken links|stray commas>. I fixed those as I went. // <Thank you|That's a great help>. I'd read it so often
    that I had stopped seeing it. Your version is <much clearer|shorter and better>, so I've kept all the changes.
  <Notes from|Back from> the {town} <trade fair|open day|workshop> // It was <busier|quieter|better run> than last year.
    Most of the people who stopped by wanted to handle the {goods}, and hardly anyone took a leaflet. The best talk was
    on {theme}. // Glad it was worth the journey. <That matches what I hear|I'm not surprised> about the leaflets, and
    I enjoyed the photos.
  <New photos|Pictures|Photo shoot> of the {goods} // We took about {dozens} pictures in {room}, and {few} of them are
    really good. The <grey|white|wooden> background works best. The ones of the {other_goods} came out too <dark|blue>,
    so I left them out. // They look <smart|far better than the old ones>. I'd have picked the same ones.
  <Kind words|A thank-you|Nice feedback> from a customer // Someone rang from {town} {lately} only to say how
    <well packed|easy to use|sturdy> the {goods} were, and that {other} had been <patient|very helpful> on the phone.
    We don't get many calls like that. // That has made my <morning|day|week>. I've passed it on to {other}.
  <An article|Something I read|A podcast> on {theme} // It follows a firm about our size, also in {industry}, that spent
    <a year|six months> on {theme}. Their main lesson was to <change one thing at a time|ask the newest person first|write
    less down>. Some of it is <obvious|a bit smug>. // I got through it over lunch. The <middle part|ending> was
    <the most useful|worth the rest>, though I doubt it was as tidy as they make out.
  <Tidying|Clearing out|Sorting> {room} // {other} and I filled {few} sacks with old <brochures|cables|box files>. We
    also found <a fax machine|somebody's bicycle pump|last year's decorations> and a box of sample {goods} that nobody
    remembers. // <Heroic work|Long overdue>. I walked past just now and hardly knew the place.
  How the {theme} <session|training|workshop> went // We had {few} people, which was about right for {room}. The
    <exercises|examples|questions> went down well and the slides less so. Everyone filled in the form, and the only
    complaint was the <heating|coffee|chairs>. // Thanks for running it. I heard good things from {other} as well.
  <Website|Web shop> <visits|traffic> last week // About {hundreds} people looked at the page for {goods}, which is
    <a little up on|much the same as|slightly down on> the week before. Most came from searches, and more than half were
    on phones. The page for {other_goods} was quiet. // <Interesting|Good to know>, thanks. One week doesn't say much,
    but it's nice to see people find us.
notice: |
  <Window cleaning|Carpet cleaning|Lift servicing> finished // The contractors have finished in and around {room}, and
    everything is back where it was. Thank you for putting up with the <noise|ladders|smell>. Anything left on the floor
    is in a box at reception.
  <Lost property|Found in the building> // <A blue scarf|A pair of glasses|A bunch of keys|A lunch box> was handed in from
    {room} {lately}. It has joined {few} umbrellas and one glove behind the front desk.
  <Printer|Wi-Fi|Phone system> <update|maintenance> complete // The work was done overnight, and took about {dozens} minutes.
    You should notice no difference. Thanks to {other}, who <stayed late|came in early> to let the engineer in.
  <Bake sale|Raffle|Sponsored walk>: thank you // Some {dozens} people took part, and the proceeds have gone to the {city}
    <food bank|animal shelter|hospice>. A special mention goes to {other} for the {food}.
  <Fire drill|Alarm test> results // The building was empty in {few} minutes, which the warden calls <respectable|an
    improvement>. The door by {room} was sticking and has been <oiled|planed|adjusted>.
hobby_point: |
  Most people who take up {interest} <buy too much|try too much|expect too much> in the first month. <Borrowing|Asking
    around|Starting small> is cheaper, and teaches you what you really need.
  A reader in {town} writes that {few} years of {interest} have taught them <patience|humility|to keep a diary> above all,
    and that the bad days make the better stories.
  We asked {dozens} <members|readers|regulars> what keeps them at it. <Company|Habit|Slow progress> came first by a
    distance, and equipment hardly came up.
  <Twenty|Ten|Thirty> minutes <most days|three times a week> does more than one long session, says a teacher who has
    spent {dozens} years with beginners.
  The <exhibition|gathering|taster day> at {spot} drew about {hundreds} people despite the <drizzle|wind|cold>, and the
    organisers ran out of <chairs|tea|name badges>.
  From the archive: in the club's first year there were {few} members, one <kettle|notebook|borrowed key>, and a long
    argument about <the name|subscriptions|the badge>.
  <Plateaus|Setbacks|Dull patches> are normal. Going back to something you found hard a year ago is the <quickest|kindest>
    way to see how far you have come.
  A new <book|film|podcast> on the history of {interest} is <charming but overlong|short and very funny|better than its
    title>. Our reviewer liked the <chapter|part> about {town} best.
  Second-hand kit is <often|usually> a bargain, but look at it in daylight and ask <why it is being sold|how it was stored>.
hobby_title: |
  <What|Five things> <nobody tells you|I wish I had known|beginners ask> about {interest}
  {Interest} <on a budget|in a small flat|after work|in bad weather|for the impatient|with children>
  <A year|A month|A weekend> of {interest} in <{city}|{town}>
trade_point: |
  A survey of {hundreds} firms in {industry} finds that {dozens} per cent have changed how they handle {theme}. Smaller
    firms were <quicker|slower|more willing> to do so, and <few|most> could say what it had saved them.
  Demand for {goods} was <steady|patchy|a little stronger> last quarter, according to the trade body, which
    <cautions|notes> that <the sample was small|the weather played a part|regions differ widely>.
  One {town} firm put its whole approach to {theme} on a single page. <Mistakes fell|Training got shorter|Nobody missed
    the binder>, its owner says, though it took {few} attempts to get the page right.
  <Recycled|Lighter|Plainer> packaging for {other_goods} is <catching on|dividing opinion>. Buyers say that they like it,
    while warehouse staff <miss the old boxes|want better labels>.
  <Hiring|Keeping staff|Finding apprentices> remains the commonest worry among managers, ahead of <rents|energy|software>
    and well ahead of <competition|paperwork>.
  Our columnist argues that most <dashboards|status reports|long meetings> survive only because nobody remembers who
    asked for them, and describes a month spent <without any|cutting them by half>.
  This year's award for {theme} went to a family business with {dozens} staff. The judges praised its
    <plain speaking|patience|attention to dull details>.
  Analysts <disagree|are unsure> about next year. <Some|Several> expect <mergers|new entrants|more online selling>,
    and the rest point out that they said so last year too.
trade_title: |
  <Rethinking|The hidden cost of|Small firms and|What the surveys say about|A plain guide to> {theme}
  {Goods}: <a quiet quarter|what buyers notice|then and now|the view from {town}>
footer: |
  You are getting this because you signed up on our website. You can unsubscribe at any time.
  <Thanks for reading|That's all for this issue>. Back issues are on our website.
local_story: |
  {Spot} reopens after <repairs|a long refit> // {Spot} in {city} has reopened after {few} months of work. About
    {hundreds} people came on the first day. The council said that the job had finished <on time|only slightly late>, and
    thanked neighbours for their patience. One visitor called it <just the same, only cleaner|worth the wait>.
  Volunteers <plant trees|clear litter|paint railings> near {spot} // Some {dozens} volunteers spent <a morning|a whole day>
    at work near {spot} {lately}. The group began with {few} neighbours and a borrowed wheelbarrow. <A bakery|A school|A
    cafe> nearby supplied {snack}, and the organiser said that the turnout was the best yet.
  {city} <choir|school team|brass band> <wins|comes second> in {town} // They beat {few} other entries, after a journey
    on which <the coach broke down|half the kit went missing>. "We only hoped not to come last," their leader said.
    About {dozens} supporters made the trip, and the trophy is on show at {spot}.
  <Old maps|Letters|Photographs> of {city} found in <an attic|a skip|a piano> // A box of {hundreds} items, some more
    than a century old, has been given to the city archive. Several show {spot} before it was rebuilt. An archivist said
    that they were in <remarkable|fragile> condition and would take {few} months to catalogue.
team_thread: |
  Does anyone know where the <latest|editable> {paper} lives? I keep finding the <old one|PDF>. // It's in the shared
    folder, under <last year|Misc|my name>, for reasons lost to history. // Found it, thanks. I've <renamed it|moved it up
    a level> so that the next person has a chance.
  <Finished|Just wrapped up> the <first pass|tidy-up> of the {paper}. It's {few} pages shorter and I don't think we lost
    anything. // <Nice|Good work>. The part on {theme} always confused me. // That was the first bit to go.
  A customer asked {lately} whether the {goods} come in <green|a gift box|a smaller size>. First time for everything. //
    I had that one <last year|from someone in {town}> too. // I said not at present, and they took it well.
  The screen in {room} <won't wake up|has gone pink|is upside down> again. // <Unplug it and count to ten|Try the other
    cable>, that did it for me {lately}. // That worked. I'm putting it on my CV.
  Is it "{theme}" or "{Theme}" in headings? The {paper} has both. // I <checked|looked at> the last {few} issues and we
    have never once been consistent. // Ha. I've made them match in this one, at least.
  The samples of {goods} from {town} have turned up. They're in {room} if anyone is curious. // Had a look. The
    <finish|packaging|printing> is <better than I expected|much the same as before>. // Agreed. The box had a hard trip, though.
  <Small win|Good news>: the {theme} spreadsheet now opens in under <a minute|ten seconds>. // What did you do to it? //
    Deleted {hundreds} empty rows that somebody had coloured <yellow|pink>.
random_thread: |
  There are {snack} in {room}. <No occasion|Left over from a visit|I made too many>. // <You are a hero|On my way>. //
    Update: there were {snack} in {room}.
  Has anyone here tried {interest}? <My neighbour|My cousin> won't stop talking about it. // {me} is the one to ask, I
    think. // I might go and watch first, from a safe distance.
  Walked in past {spot} this morning and it looked <lovely|like a film set|half dug up>. // I go that way when I'm
    <early|not in a hurry>, so about twice a year. // It only adds {few} minutes!
  Made {food} {lately} and it <actually worked|set off the smoke alarm|fed the whole street>. // <Recipe, please|Pictures or
    it didn't happen>. // It was mostly <guesswork|butter|luck>, to be honest.
  Whose is the <striped|enormous|chipped> mug that has been in {room} for {few} days? // Not mine, but I admire its
    staying power. // I've washed it. It turns out to be <white|mine>.
  <Quiz|Crossword> help: {few} letters, and the clue is just "<bank|spring|light|key>". // That could be anything. //
    Never mind, I had <one across|the corner> wrong all along.
announcement: |
  <Congratulations|Well done> to {other}, who has <been here {few} years today|passed the first-aid course|finished a
    course on {theme}>. There are {snack} in {room} to mark it.
  The new {paper} is out. Thanks to everyone who <read drafts|sent corrections>, and above all to {other}, who found
    the mistake on the <cover|very first line>.
  We had {few} visitors from {town} {lately}, and they were <very taken with|full of questions about> how we do {theme}.
    Thank you for making them welcome.
direct_chat: |
  Thanks for <looking over|your notes on> the {paper} {lately}. It went down well. // <Any time|Glad to hear it>. You had
    done the hard part already.
  Did you leave <a notebook|a charger|your glasses> in {room}? I've put <it|the lot> on your desk. // I did, thank you.
    I had been blaming <the cleaners|my bag|{other}>.
  How was the {interest} {lately}? // <Good, thanks|Humbling|Better than last time>. I'm <slowly improving|still a beginner
    at heart>, and it keeps me off my mail for an hour.
  I finally understood what you meant about {theme}. It only took me {few} days. // That's quicker than I managed.
    It's <obvious|simple> once you have seen it go wrong.
  Ignore my missed call, I <found the file|worked it out|sat on my phone>. // No problem. I was in {room} with {other}.
correction: |
  We had {hundreds} <replies to|downloads of|views of> the {paper} last month, which is more than I expected. // Correction:
    it was {fewer}, not {hundreds}. I had counted <our own tests|one week twice>.
  For the curious, {hundreds} people came past our stand in {town}. // Sorry, make that {fewer}. {other} says that the
    <clicker|door counter> included us.
  The printer by {room} got through {hundreds} sheets last week. // I misread the <display|report>: {fewer} sheets. Still
    too many.
friend_mail: |
  <Photos|News> from {town} // We got back {lately}, tired and <sunburnt|damp|well fed>. The place we stayed in was
    <tiny|above a bakery|up {dozens} steps>, and we walked everywhere. I thought of you when we passed a shop given over
    entirely to {interest}. // It sounds <wonderful|like a proper break>. I haven't been to {town} for {few} years. All is
    much the same here: work is busy, and I fit in {interest} when I can.
  That {food} <recipe|you asked about> // The secret is to <go slowly|use more salt than feels right|leave it overnight>.
    I give it about {dozens} minutes and never measure anything. The first time I made it we ended up having toast, so
    don't lose heart. // Thank you! I had a go and it was <nearly|honestly> as good as yours, if a <little flat|bit pale>.
  <Finished|About> the book you lent me // I stayed up far too late with it. I guessed the ending {few} chapters early and
    still <enjoyed it|gasped>. The part set in {town} dragged a bit. I've put it back through your door. // So glad you
    liked it. Everyone says that about the middle. The sequel is <better|not worth it>, in my view.
  <Life update|Long time no write> // We have <painted the hall|adopted a cat|finally fixed the roof>, which took {few}
    weekends and most of our patience. I also ran into an old teacher of ours at {spot}, who hasn't changed at all. //
    Lovely to hear from you. I can't compete with that: my big news is that I made {food}.
tidbit: |
  The neighbours have <a new puppy|taken up the drums|built a shed>, and we hear <all|a good deal> about it through the wall.
  My <sister|nephew|aunt> came to stay for {few} days and <reorganised the kitchen|beat me at every board game>.
  Work is <quiet for once|the usual muddle>, though I have a new desk <by the window|next to the kettle>.
  I tried {interest} <once|twice> because of you, and I now have <great respect for it|aches in new places>.
  The car <passed its test|has stopped making that noise>, to the surprise of <everyone|the garage>.
  We went to a <concert|quiz|talk> at {spot} and <left at the interval|had a far better time than we expected>.
hobby_tip: |
  Find a group before you buy anything. I wasted {few} months on my own, and learned more in one <evening|morning> with
    people who had done it for years.
  Keep <notes|a log|photos> from the start. Progress in {interest} is too slow to see from one week to the next.
  Little and often worked for me: {dozens} minutes, <twice|three times> a week, and stop while it is still fun.
  Everyone is <bad|clumsy|lost> at first, and nobody is watching you as closely as you think.
friend_chat: |
  Just walked past {spot} and thought of you. // Ha, I haven't been there for <ages|months>. Still the same? // Exactly
    the same, down to the <pigeons|queue|scaffolding>.
  Thanks for {lately}, that was <fun|just what I needed>. // It was! I'm still thinking about the {food}. // Me too.
  Saw something on TV about {interest}. Is it really that <hard|expensive|addictive>? // <Worse|Only for the first {few}
    years>. // I'll stick to watching.
  What was that <film|song|cafe> you mentioned? // The one <from|in> {town}? It's gone clean out of my head. // Never
    mind, found it.
  Home safe. The journey took {dozens} minutes longer than it should. // Oof. Put your feet up. // Already have.
  I have <burnt|dropped|ruined> the {food}. // Oh no. Is there a plan B? // <Toast|Cereal|Noodles>.
post: |
  <A good|A slow|A long|An early> <morning|afternoon> of {interest} {lately}. <Not much to show for it|Best in months>,
    and {food} afterwards. <Can't complain|Would recommend>.
  {Spot} was looking <its best|very grand|oddly empty> today. I have lived near {city} for {few} years and still
    <take the same photo|get lost round there>.
  Back from {few} days in {town}. <Ate too much|Walked miles|Saw no sights at all> and <regret nothing|need a rest>.
  Attempt {few} at {food}. <Getting closer|The dog was impressed|We do not speak of the others>.
response: |
  <Love this|Looks great|Well done|Jealous>! <More pictures, please|You make it sound easy|That made me smile>.
abandoned: |
  <Thoughts on|About> the {paper} // I've been meaning to say that the <layout|tone|order> feels a bit off to me, though I
    can't put my finger on why. Perhaps it's only that I have read it {few} times. On second thoughts
  <An idea|Half an idea> about {theme} // This may be nothing, but I wondered whether we make {theme} harder than it is.
    The {town} people seem to manage with less. Actually, I think we went over this {lately}, so
  <Quick question|Where is it?> // Do you happen to know where the <spare key|projector cable|label printer> from {room}
    has got to? I've looked in the obvious places and. Oh, hang on
fruitless: |
  <old|scanned|original|signed> <floor plan|seating chart|logo file|staff photo|canteen menu|party playlist>
  {theme} <poster|cartoon|quiz|diagram> <from last year|draft|original>
web_search: |
  {interest} <for beginners|clubs near {city}|common mistakes|books|videos|in winter|glossary>
  <easy|quick|best|freezing> {food}
  <history of|opening hours of|parking near> {spot} {city}
  how to <get ink out of a shirt|descale a kettle|fold a fitted sheet|stop a door squeaking|freeze the top row>
  <things to do|museums|walks|bookshops> in {town}
web_page: |
  <Read|Skimmed|Opened> "<{hobby_title}|{trade_title}>", <about {few} minutes|closed halfway|left the tab open>
glance: |
  travel // Looked at <trains|weekend fares> to {town}; chose no dates
  maps // Looked up <{spot}|cafes near {spot}|the walk to {spot}>
  food // Browsed <noodle|pizza|curry|salad> menus; ordered nothing
  rides // Opened the app and closed it again
  hr // Viewed the <staff list|holiday calendar|team page>
  shopping // Browsed <{interest} books|socks|picture frames|tea towels>; bought nothing
  linkedin // Scrolled through the feed for {few} minutes
chore: |
  <Wash|Put away|Sort> the <towels|winter coats|recycling|spare bedding> // <Before it takes over the hall|Ten minutes>.
  <Buy|Pick up> <stamps|light bulbs|bin bags|birthday candles|batteries> // The shop by {spot} has them.
  <Proofread|Skim|File|Print> the {paper} // {colleague} mentioned it {lately}. Mostly the part on {theme}.
  <Tidy|Back up|Label> the {interest} <photos|shelf|notes> // It has been on my mind for {few} weeks.
  <Thank|Say well done to> {colleague} for the {paper} // In person, if I pass their desk.
meeting_topic: |
  <Catch-up|Chat|Quick review|Walk-through>: <{paper}|{theme}>
minute: |
  {colleague} went through the {paper}. <Nobody had much to add|It was thought an improvement|A few words were changed>.
  We compared notes on {theme}. It is <going better than last year|much as it was>, and the <new form|shorter list> helps.
  {other} described the visit to {town}, where they <do much the same as we do|have more space and the same problems>.
  Customers seem to <like|have noticed> the new pictures of the {goods}. About {few} have said so unprompted.
  There was a long detour about <the coffee|the heating|parking>, with no conclusion.
  The page on {other_goods} had {few} small mistakes, which were fixed on the spot.
  We looked back at last month. It was <steady|uneventful|busy in patches>, and nothing is carried over.
diary: |
  Spent {dozens} minutes on {interest} {lately}. <Slow start, good finish|Felt clumsy throughout|Something clicked>.
  Talked to {friend} about <old times|moving house|nothing much>, and laughed more than I have all week.
  Made {food}. It <needed more salt|was better the next day|took twice as long as the recipe said>.
  Walked round by {spot}. <Cold but bright|Very quiet|Full of school parties>, and I came back with a clearer head.
  Work was <bitty|calm|all talk>. The best part was hearing {colleague} explain {theme} in <two sentences|plain words>.
  Read {few} chapters of the <novel|biography> and <still don't trust the narrator|fell asleep on the last one>.
  Noticed that I <think best on foot|put off the smallest jobs longest>. Not news, but it was true again today.
purchase: |
  <The Daily Grind|Bean There|Kiosk Coffee> // 3 // 8
  <Corner Grocer|Fresh Basket|Value Foods> // 9 // 48
  <The Sandwich Bar|Soup Kitchenette|Noodle Stop> // 6 // 14
  <High Street Chemist|Handy Hardware|Page Turner Books> // 4 // 26
  <{city} Buses|Picture House Cinema> // 3 // 16
offer: |
  <New in|Just arrived|Our picks> <this week|for the season> // We have refreshed our shelves with <notebooks|mugs|blankets>,
    <candles|jigsaws|seed packets> and a small range for lovers of {interest}. Our {city} staff have each chosen a
    favourite, and there is a recipe for {food} on the back page of the leaflet.
  <How did we do?|Tell us what you think> // Thank you for visiting us {lately}. If you have {few} minutes, we would
    <love|be glad> to hear how it went. Last month {hundreds} customers answered, and as a result we have <moved the
    tills|brought back the {snack}|fixed the door>.
photo: |
  <Clouds|Evening light|Pigeons|A busker|Reflections|Wet leaves> <over|at|near> {spot}
  <Homemade|Slightly burnt|The last of the> {food}
  {Interest}, <a good day|work in progress|before tidying up>
ticket: |
  <Care|Storage> advice for {goods} // We have had ours for {few} months and are pleased with them. Is there anything we
    ought to do to keep them in good order? // Sent the care sheet. In short: keep them dry and out of direct sun.
  Copy of the <catalogue|data sheet> // Could you send the one that covers {goods}? Ours has <gone missing|had coffee
    spilt on it>, and a colleague in {town} would like to see it. // Sent the PDF, and the customer confirmed that it opens.
  <Can't sign in|Forgotten password> // I tried {few} times to get into the web shop to look at {other_goods}, and now it
    tells me to wait. No hurry. // Sent a reset link, and the customer is back in.
  <Typo|Broken link> on your website // Only to let you know that the page for {goods} has a <small mistake|link that goes
    nowhere> near the bottom. // Thanked them. The page has been corrected.
small_firm: |
  <Main Street|Town|Corner|Two Sisters|Neighbourhood> <Traders|Workshop|Co-op>
call_note: |
  <Courtesy call|Routine check-in>. They are <content|happy enough> with the {goods} and need nothing for now. We talked
    mostly about <their new premises|the roadworks outside|{theme}>.
  They <liked|had a look at> the {paper}, and have passed it to a colleague in {town}. No follow-up is wanted.
change: |
  <Fix a typo|Tidy the wording|Fix the spacing> on the {goods} page // Text only. I checked it on a phone and on
    <a wide screen|paper>, and nothing else moves.
  <Compress|Replace|Add captions to> the pictures of {other_goods} // There were {few} of them, and the page
    <loads faster|looks tidier> now.
course_mail: |
  <Library|Campus|Student union> <news|bulletin> // The <reading room|cafe|print shop> has <new chairs|been repainted>, and
    {hundreds} books have been added to the shelves. Last week's talk on {theme} drew {dozens} people, and the recording is
    online. The {interest} society thanks everyone who came to its taster evening.
