# Things that reviewers say, by topic, with bars between them. A language model wrote and labelled them all for this
# project: they are not real reviews. They give sentiment-en the words of topics that its corpora lack.
goods:
  positive: >-
    works great | works like a charm | works as advertised | works flawlessly | it just works | does the job |
    does exactly what it should | does everything I need | gets the job done | exactly as described | just what I needed |
    exactly what I was looking for | well made | sturdy | very sturdy and solid | built to last | built like a tank | durable |
    holds up well | still going strong after five years | has never let me down | never had a problem with it |
    no problems so far | no issues at all | no complaints | so far so good | reliable | dependable | easy to use |
    easy to set up | easy to clean | setup was a breeze | assembly took ten minutes | the instructions were clear |
    simple and intuitive | lightweight | light and easy to carry | compact and handy | convenient | versatile | sleek |
    fits perfectly | it is very quiet | you can barely hear it | heats up quickly | charges quickly | lasts all day |
    lasts a long time | it is fast | plenty of power | powerful | responsive | crisp and clear | the sound is rich and clear |
    the picture is sharp | does not leak | nothing sticks to it | cuts through anything | saves me so much time |
    I use it every day | I could not live without it | don't know how I managed without it | I bought a second one |
    bought another for my sister | would buy again | a big step up from my old one | much better than my old one |
    you can't beat the price | worth every penny | money well spent | a bargain | a steal at this price | great value |
    affordable | inexpensive but solid | high quality | you won't be disappointed | you can't go wrong | my kids love it
  negative: >-
    does not work | doesn't work at all | never worked | stopped working after a week | quit working | died after two months |
    dead on arrival | broke the first time I used it | it broke | broke within days | fell apart | snapped in half |
    the handle came off | cracked | arrived damaged | defective | faulty | flimsy | cheaply made | feels cheap |
    cheap plastic | poor quality | poorly designed | shoddy | a design flaw | it leaks | it rusted | the coating peels |
    scratches easily | it overheats | gets too hot | way too loud | noisy | makes a grinding noise | smells of chemicals |
    will not turn on | won't hold a charge | drains in an hour | only lasts a few minutes | keeps shutting off |
    keeps disconnecting | takes forever | painfully slow | sluggish | unreliable | underpowered | bulky | too heavy |
    clunky | awkward to hold | hard to use | hard to clean | impossible to assemble | the instructions are useless |
    parts were missing | the holes don't line up | does not fit | not compatible | muffled | lots of static | blurry |
    not as described | nothing like the picture | much smaller than expected | I had to return it | sent it back |
    returning it | I want a refund | this is my third replacement | nothing but problems | nothing but trouble |
    I have had problems with it from day one | threw it away | a piece of junk | a lemon | a paperweight | useless |
    worthless | a waste of money | save your money | do not buy this | buyer beware | overpriced | not worth the price |
    you get what you pay for | should have read the reviews | I will stick with my old one | never buying this brand again
clothes and beauty:
  positive: >-
    true to size | fits like a glove | very flattering | so comfortable | comfy | soft and cozy | the fabric is soft |
    breathable | keeps me warm | washes well | keeps its shape | the color is gorgeous | stylish | cute | elegant |
    I get compliments all the time | I ordered it in three colors | no blisters | supportive | smells wonderful |
    leaves my skin smooth | absorbs quickly | not greasy | gentle on my skin | cleared up my acne | a little goes a long way |
    stays on all day | my hair has never looked better | the pain is gone | I finally sleep through the night
  negative: >-
    runs way too small | too tight | baggy and shapeless | unflattering | looks like a sack | uncomfortable | itchy |
    scratchy | the fabric is thin and see-through | shrank in the wash | faded after one wash | it pills | the seams ripped |
    the zipper jams | the sole came unglued | gave me blisters | hurts my feet | tacky | ugly | smells awful |
    made me break out | gave me a rash | burned my skin | greasy and sticky | dried out my hair | smudges | wears off in an hour |
    made no difference | did nothing for me | gave me a headache | made me sick | the side effects were unbearable
hotels and travel:
  positive: >-
    the room was spotless | clean and spacious | immaculate | the bed was very comfortable | we slept well | quiet and peaceful |
    a stunning view | newly renovated | beautifully decorated | luxurious | great location | within walking distance of everything |
    close to the station | check-in was quick | they upgraded us for free | the staff went above and beyond |
    the concierge was very helpful | we felt right at home | breakfast was plentiful | a relaxing stay | we will stay here again |
    can't wait to go back | we did not want to leave | the flight was on time | plenty of legroom | the crew was attentive |
    our guide was knowledgeable | breathtaking scenery | well organized | the highlight of our trip | well worth a visit
  negative: >-
    the room was filthy | dirty sheets | stains on the carpet | hair in the tub | mold in the shower | bed bugs | cockroaches |
    smelled of smoke | musty | tiny and cramped | dated and run down | shabby | needs a renovation | the walls are paper thin |
    we could hear everything next door | could not sleep | the mattress was lumpy | no hot water | the toilet was clogged |
    the air conditioning was broken | our room was not ready | they lost our reservation | housekeeping never came |
    the view was a brick wall | the area felt unsafe | they charge extra for everything | we checked out early |
    will never stay here again | ruined our vacation | the flight was delayed for hours | cancelled without notice |
    they lost my luggage | we missed our connection | left us stranded | overcrowded | a tourist trap | nothing to see
service:
  positive: >-
    fast shipping | arrived early | arrived on time | came quickly and well packed | delivered the next day | a smooth transaction |
    hassle free | they replaced it right away | refunded me with no questions asked | fixed it the same day |
    solved my problem in minutes | they answered right away | prompt and courteous | polite | professional | efficient |
    patient and kind | honest | trustworthy | thorough | took the time to explain everything | really listened |
    kept me informed | put me at ease | no pressure to buy | fair prices | no hidden fees | they stand behind their product |
    a customer for life | thank you so much | keep up the good work | I learned a lot | the teacher explains clearly
  negative: >-
    never arrived | arrived two weeks late | still waiting for my order | they sent the wrong item | the box was crushed |
    on hold for an hour | nobody answers the phone | never called back | no response to my emails | they hung up on me |
    passed from one department to another | gave me the runaround | refused to refund | would not honor the warranty |
    I had to pay for return shipping | charged me twice | overcharged | hidden fees | impossible to cancel | unhelpful |
    unprofessional | incompetent | condescending | dismissive | pushy | dishonest | they lied to me | could not care less |
    no apology | never showed up | still not fixed | had to send it in for repair again | a scam | a rip-off | false advertising |
    misleading | I filed a complaint | they lost a customer | take your business elsewhere
apps and games:
  positive: >-
    user friendly | a clean interface | easy to navigate | runs smoothly | no lag | never crashes | stable | loads instantly |
    syncs seamlessly | no ads | lots of useful features | customizable | accurate | the update fixed everything |
    keeps me organized | makes life easier | a lifesaver | a game changer | a must have | addictive | hours of fun |
    challenging but fair | the controls are tight | lots of replay value | polished | immersive
  negative: >-
    keeps crashing | crashes constantly | freezes all the time | it froze | locks up | buggy | glitchy | full of bugs | laggy |
    won't load | will not open | can't log in | error messages | I have to restart it every time | lost all my data |
    deleted my progress | too many ads | constant pop-ups | everything is behind a paywall | pay to win | a cash grab |
    confusing menus | cluttered | bloated | not intuitive | inaccurate | the update ruined it | unusable | unplayable |
    repetitive | uninstalled | please fix this
books and music:
  positive: >-
    I could not put it down | a page turner | I read it in one sitting | kept me up all night | hooked from the first page |
    well researched | informative | clearly written | easy to follow | full of practical advice | an eye opener |
    it changed my life | a must read | can't wait for the next book | I did not want it to end | every track is great |
    not a bad song on it | I have it on repeat | catchy | her voice gives me chills | their best album yet
  negative: >-
    I could not finish it | gave up after three chapters | could not get into it | I skimmed the rest | full of typos |
    needs an editor | poorly researched | full of errors | outdated | nothing new here | just common sense | wordy and dry |
    hard to follow | pages were missing | mostly filler | every song sounds the same | overproduced | off key | they sold out
cars:
  positive: >-
    great gas mileage | a smooth ride | handles beautifully | fun to drive | quick acceleration | roomy | plenty of cargo space |
    I feel safe in it | cheap to maintain | holds its value | only needed oil changes | starts every time
  negative: >-
    a gas guzzler | a rough ride | lots of road noise | rattles and squeaks | it stalls | the transmission failed | burns oil |
    broke down on the highway | always in the shop | expensive to repair | huge blind spots | had to be towed
general:
  positive: >-
    five stars | ten out of ten | top notch | first rate | second to none | outstanding | exceeded my expectations |
    better than expected | pleasantly surprised | very pleased | very satisfied | could not be happier | couldn't ask for more |
    could not be easier | can't say enough good things | can't recommend it enough | I have no regrets | nothing to complain about |
    I can't find a fault | not bad at all | not too expensive | never disappoints | did not disappoint | what's not to like |
    I was skeptical, but it works | pricey but worth it | a few quirks, but I love it | ignore the bad reviews | glad I got it |
    impressed | thrilled | a huge improvement | a big plus | look no further
  negative: >-
    one star | zero stars if I could | subpar | mediocre | below average | unacceptable | frustrating | annoying | a hassle |
    a nightmare | a headache | a letdown | very disappointed | not impressed | not happy | not satisfied | not what I expected |
    I expected more | I wanted to like it | I regret it | big mistake | could be better | leaves a lot to be desired |
    cannot recommend | would not recommend | never again | stay away | avoid | don't bother | look elsewhere | what a joke |
    has gone downhill | used to be good | it was fine at first, then it failed | looks nice but does not work |
    good idea, poor execution | I don't understand the good reviews | a deal breaker | the downside | my only complaint | fed up
