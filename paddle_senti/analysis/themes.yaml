# What reviews are commonly about, in English and Chinese. Model-written. Words that are not listed take after their neighbours.
#   names:   what the theme is called. The first in each language is shown, and a user's topic with any of them gets the whole theme.
#   words:   more that belongs to it. An underscore stands for a space, plurals need no entry, and a word may be in several themes.
#   part_of: broader themes, the closest first, which take it when it is not a topic by itself.
#   kind:    `product` is a kind of thing that is reviewed as a whole. `leading` decides an opinion's topic whatever its aspect is.
#            `attribute` gives way to what it is an attribute of, as in "delivery speed".

# Words that say nothing of the topic.
filler:
  names: >
    a an the this that these those my our your their his her its it they them i we you he she me us one is are was were be been being am
    has have had do does did don doesn didn isn wasn aren weren won can cannot could couldn would wouldn will should may might t s d ll ve re m
    dont doesnt didnt isnt wasnt cant wont not no never nor very really so too quite pretty rather fairly extremely super incredibly absolutely totally
    completely highly truly just bit little slightly somewhat kind_of sort_of a_lot lot much more most less least enough way even still also
    always ever all any some every each other such as at by for from in into of on to with without and or but if than then there here about up out off over
    get got gets getting make makes made go goes went seem seems seemed only almost barely hardly definitely surprisingly ridiculously overly especially
    back down away now once soon instantly finally already often usually sometimes maybe perhaps actually later ago yet around through point day night week month year
    say said think thought know knew want wanted need keep kept take took come came give gave see saw try tried put let something anything nothing everything
    what which who when how because after before again first second last next many few several own same whole new
    的 了 是 很 太 真 挺 超 蛮 也 都 还 就 又 更 最 不 没 无 有 啊 呀 哦 呢 吧 啦 哈 嘛 喔 着 得 地 个 些 点 这 那 我 你 他 她 它 们 和 与 在 到 会 能 要 算 够 较 极 巨 特 过 来 去 上 给 让 被 把 一 再 才 好好
    非常 特别 比较 有点 有些 有点儿 一点 一些 十分 相当 超级 真的 真是 真心 实在 确实 还是 还算 不是 没有 不太 不会 不够 一样 这么 那么 这个 这款 这家 这次 那个 一直 已经 就是 而且 但是 感觉 觉得
    起来 稍微 略 极其 格外 简直 绝对 完全 根本 一如既往 怎么 什么 一下 方面 有一点 一点都 一点也 越来越 好像 可能 应该 其他 所有

overall:
  kind: overall
  names: >
    overall general in_general overall_impression overall_experience product item purchase whole_product satisfaction recommendation
    整体 总体 总体评价 整体评价 综合 产品 商品 东西 宝贝 满意度 总的来说
  words: >
    thing stuff goods experience unit model version buy choice job visit time trip option deal_breaker find
    good great excellent amazing awesome wonderful fantastic perfect perfectly nice fine ok okay decent best better superb outstanding terrific brilliant fabulous
    incredible exceptional phenomenal lovely solid well top_notch five_star star cool impressive impressed love loved loving like liked enjoy enjoyed enjoyable happy pleased glad
    satisfied satisfying thrilled recommend recommended favorite favourite must must_have winner gem wow thanks thank_you pleasant special unique superior positive
    bad terrible awful horrible worst worse poor poorly mediocre average meh lousy disappointing disappointed disappointment hate hated dislike unhappy regret avoid
    suck garbage trash junk crap useless unacceptable pathetic annoying frustrating problem issue complaint wrong negative lacking expected expectation surprised
    come_back coming_back going_back can't_wait go_back be_back buy_again right hit miss fan big_fan huge_fan big_disappointment huge_disappointment big_mistake big_problem look_forward looking_forward waste sadly unfortunately
    好 不错 很好 棒 赞 好评 满意 喜欢 爱 推荐 可以 还行 行 一般 差 差评 差劲 垃圾 烂 坏 糟糕 失望 后悔 坑 完美 优秀 给力 惊喜 惊艳 开心 值得 值得购买 值得拥有 值得推荐 回购 再来 信赖 支持 五星 点赞
    没得说 没话说 无语 凑合 马马虎虎 不好 不行 不咋地 不怎么样 问题 毛病 购物 货 物品 牛 强 厉害 期待 愉快 放心 大爱 中意 佳

# Any purchase
price:
  kind: leading
  names: price pricing cost value value_for_money money affordability expense 价格 价钱 价位 性价比 费用 价
  words: >
    priced expensive inexpensive cheap cheaper overpriced over_priced pricey pricy costly affordable reasonably_priced bargain steal rip_off ripoff worth worth_it worth_the_money
    waste_of_money dollar buck cent $ £ € ¥ bill tab fee charge charged overcharged surcharge budget economical rate airfare pay paid spend spent deal price_tag price_point wallet exorbitant
    reasonable tip gratuity bang_for_the_buck tuition rent premium cheapest
    贵 便宜 实惠 划算 合算 值 超值 物美价廉 价廉物美 物有所值 物超所值 不值 昂贵 平价 亲民 经济 钱 省钱 浪费钱 收费 售价 单价 房价 票价 运费 降价 涨价 差价 掉价 白菜价 公道 cp值 消费 人均 元 块钱 保价
discounts:
  kind: leading
  part_of: [price]
  names: discounts promotion offers sale 优惠 活动 促销 折扣
  words: coupon voucher promo on_sale cashback rewards reward_points loyalty_program half_off half_price happy_hour 打折 特价 优惠券 秒杀 满减 团购 双十一 返现 积分 力度 买一送一
gifts:
  part_of: [discounts]
  names: free_gifts freebie sample gift 赠品 礼品 小样
  words: bonus complimentary giveaway 礼物 小礼物 试用装 赠送 送的
delivery:
  kind: leading
  names: delivery shipping shipment logistics courier postage dispatch 物流 快递 配送 发货 送货
  words: >
    delivered deliver shipped ship arrived arrive arrival tracking parcel carrier delivery_driver delivery_time fedex usps dhl transit
    到货 收货 收到 快递员 快递小哥 送达 派送 运输 顺丰 包邮 送货上门 骑手 外卖员 配送员 次日达 隔天到 送到 发错 漏发 少发
packaging:
  names: packaging package packing 包装 外包装
  words: box packed packaged wrapping wrapped carton bottle jar container lid seal sealed bubble_wrap envelope pump tube 盒子 包装盒 箱子 纸箱 瓶子 瓶 袋子 盖子 瓶盖 密封 塑封 严实 包裹 礼盒 喷头 泵头 破损 简陋
service:
  part_of: [staff, support]
  names: service customer_service 服务 服务态度
  words: >
    served serve treated treatment hospitality attitude friendly unfriendly rude rudely polite impolite courteous attentive inattentive helpful unhelpful accommodating
    professional unprofessional knowledgeable welcoming welcomed greeted ignored gracious caring kind arrogant condescending dismissive snobby disrespectful incompetent apologized apology smile personable
    态度 热情 周到 耐心 贴心 礼貌 冷漠 冷淡 敷衍 亲切 友好 专业 不耐烦 爱理不理 恶劣 细心 招待 接待 负责
staff:
  part_of: [service]
  names: staff employee personnel waiter waitress server waitstaff wait_staff worker crew team 员工 服务员 工作人员 店员 服务生 服务人员
  words: >
    host hostess bartender barista manager management owner cashier clerk receptionist reception front_desk desk concierge doorman porter bellman valet attendant busboy maitre sommelier
    salesperson salesman associate people guy lady girl gentleman woman man driver flight_attendant steward technician stylist guide
    前台 老板 老板娘 经理 店长 收银员 保安 门童 小哥 小姐姐 阿姨 师傅 导购 销售 司机 空姐 乘务员 导游 人员
people:
  part_of: [staff, service, author, characters, acting]
  names: people_by_name 人名
  words: john mike david james chris jason kevin tom steve carlos ahmed raj mary sarah jennifer lisa anna maria jessica emily linda smith johnson williams mr mrs ms 小王 小李 小张 先生 女士
support:
  part_of: [service]
  names: customer_support support tech_support after_sales seller 客服 售后 卖家 商家
  words: vendor merchant representative rep agent helpline hotline call_center response reply communication responsive email chat contact 店家 店主 掌柜 回复 沟通 售后服务 投诉 处理 解答 咨询 不理人
returns:
  part_of: [service, support]
  names: returns refund exchange warranty 退换货 退货 退款 换货 保修
  words: returned returning refunded replacement guarantee return_policy repair send_back sent_back money_back cancellation 退换 退 维修 质保 返修 赔偿 发票 退钱
waiting:
  part_of: [service, speed]
  names: waiting wait waiting_time wait_time queue punctuality delay 等待 排队 等位 等待时间
  words: waited minutes took_forever line late delayed on_time punctual forever prompt promptly timely rushed seated 等 等候 上菜 上菜速度 出餐 准时 及时 延误 晚点 迟到 久 效率
booking:
  part_of: [service]
  names: booking reservation check_in checkout check_out ordering appointment 预订 预约 入住 退房
  words: booked reserved order takeout take_out takeaway cancelled ticket registration 订位 订单 下单 点餐 点单 办理 门票 订房 挂号 值机
payment:
  names: payment billing subscription 支付 付款
  words: credit_card card cash invoice receipt transaction transfer deposit renewal membership paywall 结账 买单 刷卡 扣费 续费 会员 充值 押金 转账 账单
quality:
  kind: attribute
  names: quality build_quality build workmanship craftsmanship construction 质量 品质 做工
  words: >
    well_made poorly_made cheaply_made cheaply feels_cheap feel_cheap felt_cheap looks_cheap look_cheap looked_cheap cheap_looking well_built built constructed flimsy sturdy shoddy defective defect faulty flaw finish stitching seam thread high_quality low_quality
    工艺 质感 瑕疵 粗糙 精细 劣质 廉价 次品 残次品 线头 走线 品控 扎实 毛刺 细节
durability:
  part_of: [quality]
  names: durability reliability longevity lifespan 耐用性 耐用 寿命 可靠性
  words: >
    durable reliable unreliable broke broken break breaking cracked crack fell_apart falling_apart fall_apart ripped tore torn hole wore_out worn_out wear_out lasted holds_up held_up hold_up
    died dead stopped_working failed fragile damaged scratched scratch dent rust leak leaking leaked peeling shrank shrunk faded pilling snapped
    结实 牢固 坏了 断了 裂 开裂 开胶 开线 破 破洞 掉色 褪色 起球 缩水 变形 掉毛 掉漆 生锈 漏水 漏 损坏 划痕 故障 耐磨
material:
  part_of: [quality]
  names: material fabric cloth textile 面料 布料 料子 材质 材料
  words: cotton leather wool silk polyester linen denim nylon suede lace knit fleece plastic metal aluminum steel rubber wood lining thin thick sheer see_through stretchy stretch 用料 布 纯棉 棉 皮质 真皮 羊毛 塑料 金属 薄 厚 厚实 厚度 弹性 弹力 透 内衬
size:
  kind: attribute
  names: size fit sizing dimensions 尺寸 尺码 大小
  words: >
    fits fitted fitting small smaller large larger big bigger tiny huge tight loose snug baggy narrow wide short long length width waist sleeve inseam petite oversized true_to_size runs run ran runs_small runs_large runs_big roomy xl medium
    大 小 偏大 偏小 合身 合适 紧 松 宽松 肥 瘦 长 短 码 码数 号码 长度 长短 腰围 裤长 裤腿 袖子 体积 个头 合脚 挤脚 容量 规格 迷你
appearance:
  kind: attribute
  part_of: [decor, atmosphere]
  names: appearance look looks looking design style styling aesthetics 外观 款式 设计 样式 颜值 外形
  words: >
    looked beautiful gorgeous cute stylish sleek elegant ugly attractive fashionable flattering unflattering classy chic adorable stunning shape pattern print cut compliment sexy frumpy
    好看 漂亮 美观 难看 丑 时尚 大气 精致 精美 可爱 高大上 高档 上档次 造型 版型 样子 图案 显瘦 帅 帅气 洋气 土 美 修身 上身效果
colour:
  part_of: [appearance]
  names: color colour shade 颜色 色彩 色号
  words: black white red blue green pink grey gray yellow purple brown navy gold silver bright vibrant colorful hue tone 色差 黑色 白色 红色 蓝色 粉色 配色 色泽 鲜艳 显色 显白
comfort:
  part_of: [usability, quality, atmosphere]
  names: comfort ergonomics 舒适度 舒适性 舒适
  words: comfortable uncomfortable comfy comfortably soft itchy scratchy stiff cushioning cushion padding arch_support hurt blister painful breathable warm supportive 舒服 难受 柔软 软 硬 透气 磨脚 扎人 保暖 暖和 闷 亲肤 手感 触感 脚感
weight:
  part_of: [appearance, size]
  names: weight portability 重量 便携性
  words: light lightweight light_weight heavy heavier bulky portable compact slim carry 轻 重 轻便 轻薄 轻巧 小巧 笨重 便携 沉 携带
usability:
  names: ease_of_use usability user_experience convenience user_friendliness 使用体验 易用性 体验 使用感
  words: >
    easy easily easy_to_use hard_to_use difficult hard simple intuitive user_friendly confusing complicated convenient inconvenient handy practical awkward clunky cumbersome use using straightforward hassle
    方便 好用 难用 简单 实用 顺手 操作 上手 麻烦 复杂 便捷 人性化 使用 用着 用起来
setup:
  part_of: [usability]
  names: setup set_up installation assembly instructions 安装 组装 说明书
  words: install installed installing assemble assembled manual directions documentation configuration screw 装配 教程 螺丝 调试 设置
features:
  kind: attribute
  part_of: [performance]
  names: features functionality function capability 功能
  words: setting mode versatile spec specification customization tool 配置 模式 参数 多功能
performance:
  kind: attribute
  names: performance operation 性能
  words: >
    works work worked working runs run ran running performs perform powerful power functional lag laggy freeze froze crash crashed glitch gaming multitasking smooth smoothly suction
    运行 流畅 卡 卡顿 死机 强劲 强大 反应 跑分 稳定 吸力 功率
speed:
  kind: attribute
  part_of: [performance, waiting, delivery, service]
  names: speed 速度
  words: fast faster quick quickly slow slowly speedy sluggish snappy efficient 快 慢 迅速 神速 快速 快捷 飞快
effect:
  part_of: [performance]
  names: effect effectiveness efficacy results 效果 功效
  words: >
    effective ineffective helped helps improvement relief moisturizing hydrating hydration coverage whitening brightening anti_aging long_lasting waterproof
    有效 管用 有用 没用 作用 保湿 补水 滋润 美白 遮瑕 控油 防晒 祛痘 提亮 持久 持妆 脱妆 隔离 卸妆 清洁力 去屑 抗皱 紧致 修复 防水 水润 见效 改善 定妆
texture:
  part_of: [usability, comfort]
  names: texture consistency feel 质地 肤感
  words: greasy oily sticky creamy silky watery absorbs absorption lather foam residue drying 油腻 油 清爽 黏 粘 黏腻 细腻 吸收 泡沫 服帖 干 紧绷 水嫩 滑 顺滑 丝滑 稀 浓稠 推开 卡粉 浮粉 自然 轻透 厚重
irritation:
  part_of: [usability, comfort, safety]
  names: side_effects irritation allergy 过敏 副作用
  words: rash allergic breakout acne burning sting irritated gentle sensitive nausea headache sick 刺激 温和 刺痛 痒 长痘 发红 敏感 辣眼睛 拉肚子 不适
smell:
  names: smell scent fragrance odor odour aroma 气味 香味 味道
  words: smelled smelly stink stinky scented fragrant perfume musty stench 香 臭 好闻 难闻 异味 刺鼻 清香 香气 味 怪味 霉味 烟味 闻
ingredients:
  part_of: [food]
  names: ingredients formula nutrition 成分 配料 配方
  words: organic natural chemical additive preservative calorie protein gluten healthy unhealthy vitamin 食材 原料 添加剂 酒精 天然 营养 健康 香精 热量
authenticity:
  names: authenticity genuineness 真伪 正品 真假
  words: genuine fake counterfeit knockoff knock_off imitation scam fraud refurbished 假货 假 正版 盗版 山寨 仿品 高仿 防伪 行货 真货 骗人 翻新 二手 专柜 冒牌
description:
  names: description accuracy listing 描述 宣传
  words: as_described described advertised advertising misleading pictured picture photo accurate inaccurate 图片 实物 相符 不符 一致 虚假 货不对板 卖家秀
freshness:
  part_of: [food, quality]
  names: freshness expiry shelf_life 新鲜度 保质期 日期
  words: fresh stale expired expiration rotten spoiled moldy rancid wilted ripe 新鲜 过期 临期 生产日期 有效期 变质 发霉 腐烂 烂果 馊
brand:
  names: brand company manufacturer 品牌 牌子 厂家
  words: maker reputation apple samsung sony dell hp lenovo asus acer microsoft google amazon nike 大牌 国货 国产 口碑 公司 厂商 华为 小米 京东 淘宝 天猫
safety:
  names: safety security privacy 安全 安全性 隐私
  words: safe unsafe dangerous hazard secure toxic lock stolen 危险 隐患 有毒 安保 防盗
accessories:
  names: accessories parts 配件 附件
  words: case cover strap stand mount holder remote attachment stylus pen handle zipper pocket buckle 零件 保护套 手机壳 壳 贴膜 膜 支架 遥控器 拉链 口袋 扣子 把手
variety:
  kind: attribute
  part_of: [menu]
  names: selection variety range choices availability 种类 选择 品种
  words: assortment limited extensive stock sold_out out_of_stock 丰富 齐全 单一 多样 缺货 库存 花样
cleanliness:
  part_of: [atmosphere]
  names: cleanliness hygiene cleaning housekeeping 卫生 清洁
  words: clean cleaned dirty filthy spotless immaculate tidy messy stain stained dust dusty mold mould cockroach roach bedbug bed_bug grimy unsanitary maid 干净 脏 整洁 脏乱 灰尘 污渍 蟑螂 虫子 苍蝇 打扫 保洁
noise:
  part_of: [atmosphere]
  names: noise noise_level quietness soundproofing 噪音 隔音
  words: noisy loud quiet silent peaceful rattle buzzing 吵 吵闹 嘈杂 安静 静音 噪声 异响 清静 胎噪 风噪
temperature:
  names: temperature heat cooling air_conditioning heating 温度 散热 空调
  words: overheat overheating overheats hot fan ac air_conditioner heater ventilation freezing stuffy 发热 发烫 烫 制冷 制热 暖气 风扇 通风 冷气 闷热

# Food and drink
food:
  part_of: [taste]
  names: food cuisine dish meal cooking dining 食物 菜品 菜 餐点 饭菜 餐饮 美食 料理
  words: >
    fare dinner lunch brunch supper entree appetizer starter main main_course course plate platter side special specials buffet snack eat ate eating chef kitchen cook recipe tapas presentation
    curry taco burrito nachos quesadilla enchilada guacamole dumpling dim_sum falafel hummus kebab biryani tikka masala tofu egg omelette cheese fries chips samosa naan paella risotto casserole
    thai indian chinese italian mexican japanese french korean vegetarian vegan
    餐 菜肴 菜色 主菜 前菜 小菜 凉菜 配菜 套餐 午餐 晚餐 自助餐 小吃 点心 火锅 烧烤 饺子 包子 豆腐 蛋 鸡蛋 薯条 咖喱 起司 芝士 厨师 摆盘 零食 炸物 吃
taste:
  part_of: [food]
  names: taste flavor flavour 口味 味道 口感
  words: >
    tasted tasting tasty delicious yummy yum delish flavorful flavourful bland tasteless flavorless salty sweet sour bitter spicy seasoned seasoning savory juicy tender crispy crunchy soggy chewy
    greasy dry burnt overcooked undercooked cooked raw inedible edible mouthwatering scrumptious authentic rich moist lukewarm fried grilled disgusting
    好吃 难吃 美味 可口 好喝 难喝 咸 甜 辣 酸 苦 淡 腻 鲜 鲜美 鲜甜 嫩 脆 酥脆 入味 爽口 浓郁 腥 柴 多汁 正宗 地道 清淡 调味 风味 q弹 嚼劲 入口即化 香甜
portions:
  part_of: [food, size]
  names: portions portion_size quantity amount servings serving_size 分量 份量 量
  words: helping generous filling skimpy plentiful 足 量足 量大 量少 少 吃饱 饱 数量 缺斤少两 净含量
menu:
  part_of: [food]
  names: menu 菜单
  words: prix_fixe tasting_menu 菜式
meat:
  part_of: [food]
  names: meat 肉类 肉
  words: steak beef chicken pork lamb duck turkey veal bacon ham sausage ribs wings brisket filet sirloin ribeye meatball chop bbq barbecue foie_gras mutton 牛肉 牛排 鸡肉 鸡 猪肉 羊肉 鸭 烤鸭 排骨 鸡翅 鸡腿 香肠 培根 肉质 烤肉 五花肉 叉烧 猪排 炸鸡
seafood:
  part_of: [food]
  names: seafood fish 海鲜 鱼
  words: sushi sashimi roll salmon tuna shrimp prawn lobster crab oyster scallop mussel clam calamari squid octopus cod bass eel halibut ceviche caviar 虾 蟹 螃蟹 寿司 生鱼片 刺身 三文鱼 鲑鱼 生蚝 干贝 扇贝 龙虾 鱿鱼 鱼肉 蛤蜊
pizza:
  part_of: [food]
  names: pizza 披萨 比萨
  words: crust topping slice pepperoni margherita mozzarella calzone dough 饼皮
noodles:
  part_of: [food]
  names: pasta_and_rice pasta noodles rice 主食 面条 米饭
  words: spaghetti lasagna ravioli gnocchi penne linguine ramen udon pho pad_thai fried_rice 面 饭 拉面 炒饭 意大利面 米线 粥 炖饭 米粉
bread:
  part_of: [food]
  names: sandwiches_and_bread sandwich burger bread 面包 汉堡 三明治
  words: bagel bun toast baguette croissant wrap panini hot_dog hamburger cheeseburger pita 吐司 饼 馒头
vegetables:
  part_of: [food]
  names: salads_and_vegetables salad vegetables 蔬菜 沙拉
  words: veggie potato tomato onion mushroom spinach lettuce bean corn eggplant avocado broccoli asparagus garlic pickle 青菜 土豆 番茄 蘑菇 洋葱 玉米 茄子 生菜 泡菜
fruit:
  part_of: [food]
  names: fruit 水果
  words: apple banana orange mango strawberry berry lemon peach grape melon coconut 苹果 橙子 芒果 草莓 香蕉 葡萄 西瓜 梨 果子 果肉 火龙果 猕猴桃 水分
soup:
  part_of: [food]
  names: soups_and_sauces soup sauce 汤 酱料
  words: broth chowder stew gravy dressing salsa dip chutney spice 汤头 汤底 锅底 酱 酱汁 蘸料 高汤
dessert:
  part_of: [food]
  names: desserts sweets 甜品 甜点
  words: cake cheesecake ice_cream gelato pie chocolate cookie brownie pastry pudding tiramisu creme_brulee cannoli donut cupcake pancake waffle candy cream 蛋糕 冰淇淋 巧克力 布丁 饼干 奶油 松饼 糖果
breakfast:
  part_of: [food]
  names: breakfast 早餐 早饭
  words: continental_breakfast breakfast_buffet cereal 早点 早茶
drinks:
  part_of: [food]
  names: drinks beverages 饮品 饮料 酒水
  words: wine wine_list beer cocktail martini margarita sangria sake champagne whiskey vodka liquor mojito juice soda lemonade smoothie milkshake milk 酒 啤酒 红酒 调酒 果汁 可乐 牛奶 豆浆
coffee:
  part_of: [drinks, food]
  names: coffee_and_tea coffee tea 咖啡 茶
  words: latte espresso cappuccino mocha chai brew roast 奶茶 拿铁 红茶 绿茶 茶叶

# Places
atmosphere:
  part_of: [decor]
  names: atmosphere ambience ambiance environment vibe setting surroundings 环境 氛围 气氛
  words: >
    cozy cosy romantic relaxing relaxed intimate lively casual laid_back charming trendy hip upscale inviting quaint homey crowded packed crowd scene mood music band dj jazz energy clientele pretentious
    温馨 优雅 浪漫 拥挤 热闹 惬意 情调 音乐 幽静 人多 格调
decor:
  part_of: [atmosphere, appearance]
  names: decor decoration interior furnishings 装修 装潢 装饰
  words: decorated furniture lighting lights candle wall carpet artwork art modern dated outdated renovated renovation run_down shabby architecture dim dark ceiling 灯光 家具 地毯 陈旧 老旧 布置 风格 豪华 摆设 墙
seating:
  part_of: [atmosphere, space]
  names: seating seats 座位 座椅
  words: table chair booth patio terrace garden outdoor dining_room bar lounge counter legroom sofa 桌子 椅子 包间 包厢 沙发 位子 露台
space:
  part_of: [atmosphere, size]
  names: space spaciousness 空间
  words: spacious cramped layout trunk 宽敞 狭小 狭窄 挤 面积 后备箱 后排 布局
location:
  names: location area neighborhood neighbourhood 位置 地理位置 地段 地点
  words: >
    located situated central centrally close near nearby walking_distance walk distance downtown city center centre street block far remote beach shopping attraction
    周边 附近 市中心 偏僻 偏 近 远 好找 难找 商圈 距离 周围 步行
transport:
  part_of: [location]
  names: transport transportation access 交通
  words: subway metro bus train station airport shuttle taxi tram traffic 地铁 公交 车站 火车站 机场 打车 出行 班车 接送
parking:
  part_of: [facilities, location]
  names: parking 停车 停车场
  words: garage car_park parking_lot 车位 停车位 车库
view:
  part_of: [location, atmosphere]
  names: view scenery 景色 风景 景观
  words: scenic landscape ocean sea lake river mountain sunset skyline overlooking 海景 夜景 江景 视野 美景
room:
  names: room suite bedroom 房间 客房
  words: cabin balcony window floor closet door 套房 房 屋子 房型 标间 大床房 阳台 窗户 楼层
bed:
  part_of: [room, amenities]
  names: bed bedding sleep 床 床品
  words: mattress pillow sheet linens blanket duvet slept 床垫 枕头 被子 床单 被褥 睡眠
bathroom:
  part_of: [room, amenities]
  names: bathroom restroom toilet shower 卫生间 浴室 洗手间 厕所
  words: bath bathtub tub sink towel toiletries hot_water water_pressure soap 淋浴 马桶 热水 毛巾 浴缸 洗澡 洗漱用品 花洒 下水
amenities:
  part_of: [facilities, room]
  names: amenities room_amenities 用品 房间设施
  words: tv television fridge refrigerator microwave minibar kettle coffee_maker hair_dryer kitchenette slippers 电视 冰箱 拖鞋 吹风机 水壶
facilities:
  names: facilities equipment 设施 设备 配套
  words: pool swimming_pool gym fitness spa sauna lobby elevator lift laundry playground hallway building grounds 泳池 游泳池 健身房 大堂 电梯 走廊 硬件设施 温泉

# Devices and software
battery:
  part_of: [hardware]
  names: battery battery_life power_supply charging 电池 续航 充电
  words: charger charge charged recharge drain drains adapter power_cord 电量 待机 耗电 省电 费电 掉电 快充 充电器 电源 续航能力
screen:
  part_of: [hardware]
  names: screen display monitor 屏幕 显示 显示屏
  words: touchscreen touch_screen resolution brightness bright pixel glare lcd oled panel bezel retina picture_quality viewing_angle 屏 分辨率 亮度 触屏 显示器 画面 画质 清晰度 刷新率 黑屏 花屏 全面屏
camera:
  part_of: [hardware, multimedia]
  names: camera photography photos 拍照 摄像头 相机
  words: picture image image_quality video lens zoom focus autofocus flash selfie webcam megapixel blurry shutter sensor 照片 像素 镜头 拍摄 摄像 照相 对焦 变焦 成像 录像 自拍 美颜 夜拍 防抖
sound:
  part_of: [hardware, multimedia]
  names: sound audio sound_quality speakers 音质 声音 音效
  words: volume bass treble microphone mic tinny muffled noise_cancelling headphone_jack 音量 扬声器 喇叭 外放 低音 音响 降噪 麦克风 听筒 杂音
multimedia:
  names: multimedia media 多媒体 影音
  words: dvd cd streaming playback 播放 视频
keyboard:
  part_of: [hardware]
  names: keyboard keys buttons controls 键盘 按键
  words: typing type keypad backlit backlight spacebar switch knob 按钮 打字 键 背光 开关
mouse:
  part_of: [hardware]
  names: mouse touchpad trackpad 鼠标 触控板
  words: track_pad touch_pad mousepad cursor scroll click 触摸板 滚轮
connectivity:
  names: connectivity connection wifi wi_fi network internet signal 网络 信号 连接
  words: bluetooth wireless connect connected pairing disconnect reception router gps call 5g 4g 蓝牙 网速 无线 上网 通话 断网 断连 宽带 掉线
ports:
  part_of: [hardware, connectivity]
  names: ports cables 接口 数据线
  words: usb hdmi cord plug jack slot connector ethernet outlet socket 插口 插头 线材 插座
storage:
  part_of: [hardware]
  names: storage memory hard_drive hard_disc disk 存储 内存 硬盘
  words: ram ssd hdd gb drive sd_card capacity 固态 储存 存储空间 内存卡
processor:
  part_of: [hardware, performance]
  names: processor cpu chip graphics 处理器 芯片 显卡
  words: gpu intel amd nvidia core i5 i7 graphics_card motherboard 主板 骁龙
hardware:
  names: hardware 硬件
  words: component hinge chassis motor blade fingerprint 机身 外壳 指纹 电机 边框
software:
  names: software apps application program 软件 应用 程序
  words: browser bloatware driver firmware office antivirus update upgrade bug buggy sync notification 更新 升级 预装 闪退 驱动 浏览器 通知
system:
  part_of: [software]
  names: operating_system os system 系统 操作系统
  words: windows android ios macos linux chrome_os vista boot startup reboot bios 安卓 开机 重启 鸿蒙
interface:
  part_of: [software, usability]
  names: interface ui navigation website 界面 页面
  words: site search icon font dashboard homepage 网站 图标 字体 搜索 导航
account:
  part_of: [software]
  names: account login log_in sign_in 账号 登录
  words: password verification signup sign_up profile banned 密码 注册 验证码 封号 账户
ads:
  names: ads advertisements adverts 广告
  words: commercial popup pop_up spam 弹窗 推送

# Vehicles
engine:
  part_of: [performance]
  names: engine power acceleration 动力 发动机
  words: horsepower torque transmission gearbox gear turbo clutch 加速 变速箱 提速 起步 涡轮 换挡 顿挫 马力 机油
handling:
  names: handling steering driving 操控 驾驶
  words: brake braking suspension ride cornering tire tyre wheel 刹车 方向盘 底盘 悬挂 转向 轮胎 减震 四驱
fuel:
  names: fuel_economy fuel mileage energy_use 油耗 能耗
  words: mpg gas petrol consumption 省油 费油 耗油 节能 百公里

# Books, films, games and courses
story:
  part_of: [content]
  names: story plot storyline 剧情 情节 故事
  words: >
    ending twist narrative tale chapter pacing pace suspense mystery romance premise scene script predictable gripping page_turner suspenseful action adventure
    结局 结尾 剧本 节奏 悬念 桥段 反转 叙事 狗血
characters:
  part_of: [content]
  names: characters 人物 角色
  words: hero heroine protagonist villain character_development relationship chemistry likable 主角 主人公 男主 女主 配角 人设
writing:
  part_of: [content, quality]
  names: writing writing_style prose language 文笔 文字
  words: written well_written wording dialogue grammar editing typo translation readable 语言 翻译 写作 台词 错别字 通俗易懂 文风
author:
  names: author writer director 作者 导演
  words: novelist narrator storyteller filmmaker 作家 编剧 译者
acting:
  names: acting actors cast 演技 演员
  words: actress acted role portrayal 表演 主演 配音
visuals:
  names: visuals cinematography special_effects illustrations 特效 插图
  words: animation drawing soundtrack 摄影 画风 配乐 插画 镜头感
printing:
  part_of: [quality]
  names: printing paper binding 印刷 纸张 纸质
  words: page hardcover paperback edition ink 装订 排版 封面 装帧 字迹
content:
  names: content information subject 内容
  words: informative insightful educational topic idea advice example knowledge theme genre detail research 知识 题材 主题 观点 干货 深度 道理 受益匪浅 启发
enjoyment:
  part_of: [content, overall]
  names: fun entertainment enjoyment gameplay 趣味 趣味性 玩法
  words: entertaining interesting boring bored dull funny hilarious humor exciting engaging addictive moving touching play 有趣 好玩 无聊 精彩 搞笑 感人 有意思 枯燥 幽默 游戏性
teaching:
  part_of: [staff, service]
  names: teaching teacher instructor 教学 老师
  words: professor tutor lecturer coach trainer lecture lesson explanation assignment homework quiz exam 讲师 教练 讲解 讲课 作业 考试 课堂
care:
  part_of: [staff, service]
  names: medical_care doctor nurse 医生 护士
  words: dentist physician surgeon therapist diagnosis vet bedside_manner 大夫 医术 治疗 诊断 医护
luggage:
  names: baggage luggage 行李
  words: suitcase carry_on 托运 行李箱

# Things that are reviewed as a whole
eatery:
  kind: product
  names: restaurant place 餐厅 饭店
  words: spot cafe bistro diner eatery joint pub establishment pizzeria steakhouse bakery 餐馆 馆子 店 小店 地方 咖啡厅 咖啡馆
lodging:
  kind: product
  names: hotel accommodation 酒店 宾馆
  words: motel inn resort hostel apartment house condo airbnb property stay stayed place b&b 民宿 旅馆 客栈 住宿 饭店
shop:
  kind: product
  names: store shop business 店铺 商店
  words: supermarket market mall salon clinic hospital bank airline flight museum park 超市 商场 医院 银行 航班 景点 景区 公园
clothing:
  kind: product
  names: clothing clothes garment 衣服 服装
  words: >
    dress shirt t_shirt tee top blouse sweater cardigan jacket coat hoodie vest tank skirt pants trousers jeans shorts tights leggings bottom suit bra underwear sock outfit piece swimsuit jumpsuit tunic pair
    裤子 牛仔裤 裙子 连衣裙 衬衫 衬衣 t恤 外套 毛衣 上衣 羽绒服 内衣 袜子 短裤 卫衣
footwear:
  kind: product
  names: shoes footwear 鞋子 鞋
  words: boot sneaker sandal slipper heels loafer flats trainers pair 靴子 运动鞋 凉鞋 皮鞋
computer:
  kind: product
  names: laptop computer 电脑 笔记本
  words: notebook pc macbook mac chromebook netbook desktop machine device tablet ipad kindle 平板 本子 机器 笔记本电脑 平板电脑 本本
phone:
  kind: product
  names: phone smartphone 手机
  words: iphone cellphone handset device 机子 新机 机器
appliance:
  kind: product
  names: appliance gadget 电器 家电
  words: machine device vacuum blender printer washer dryer oven headphones earbuds headset watch 热水器 洗衣机 吸尘器 耳机 手表 电饭煲 机器
cosmetic:
  kind: product
  names: cosmetics skincare makeup 化妆品 护肤品
  words: lotion moisturizer serum shampoo conditioner lipstick mascara foundation sunscreen cleanser 面膜 洗面奶 洗发水 口红 面霜 乳液 精华 粉底 沐浴露 防晒霜
publication:
  kind: product
  names: book novel 书 图书
  words: read reading series novella sequel volume 小说 本书 书籍 绘本 作品
show:
  kind: product
  names: movie film 电影 影片
  words: show episode documentary flick album game toy course class app 片子 电视剧 剧 游戏 玩具 课程
vehicle:
  kind: product
  names: car vehicle 车 汽车
  words: truck suv sedan bike bicycle scooter 车子 车型 电动车 自行车
