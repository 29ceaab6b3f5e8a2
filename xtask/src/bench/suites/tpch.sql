-- The 22 queries of TPC-H with its validation parameters, spelled so that both DuckDB and Polars take them.

-- 1: pricing summary
SELECT l_returnflag, l_linestatus, sum(l_quantity) AS quantity, sum(l_extendedprice) AS base,
    sum(l_extendedprice * (1 - l_discount)) AS discounted,
    sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS charged,
    avg(l_quantity) AS mean_quantity, avg(l_extendedprice) AS mean_price, avg(l_discount) AS mean_discount,
    count(*) AS items
FROM lineitem
WHERE l_shipdate <= DATE '1998-09-02'
GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus;

-- 2: cheapest supplier
WITH offers AS (
    SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment, ps_supplycost
    FROM part JOIN partsupp ON p_partkey = ps_partkey JOIN supplier ON s_suppkey = ps_suppkey
        JOIN nation ON s_nationkey = n_nationkey JOIN region ON n_regionkey = r_regionkey
    WHERE p_size = 15 AND p_type LIKE '%BRASS' AND r_name = 'EUROPE'
), cheapest AS (SELECT p_partkey AS cheapest_key, min(ps_supplycost) AS cost FROM offers GROUP BY p_partkey)
SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
FROM offers JOIN cheapest ON p_partkey = cheapest_key AND ps_supplycost = cost
ORDER BY s_acctbal DESC, n_name, s_name, p_partkey LIMIT 100;

-- 3: shipping priority
SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority
FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
WHERE c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10;

-- 4: order priority
SELECT o_orderpriority, count(*) AS late
FROM orders
WHERE o_orderdate >= DATE '1993-07-01' AND o_orderdate < DATE '1993-10-01'
    AND o_orderkey IN (SELECT l_orderkey FROM lineitem WHERE l_commitdate < l_receiptdate)
GROUP BY o_orderpriority ORDER BY o_orderpriority;

-- 5: local suppliers
SELECT n_name, sum(l_extendedprice * (1 - l_discount)) AS revenue
FROM region JOIN nation ON n_regionkey = r_regionkey JOIN customer ON c_nationkey = n_nationkey
    JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
    JOIN supplier ON l_suppkey = s_suppkey AND c_nationkey = s_nationkey
WHERE r_name = 'ASIA' AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1995-01-01'
GROUP BY n_name ORDER BY revenue DESC;

-- 6: revenue forecast
SELECT sum(l_extendedprice * l_discount) AS revenue
FROM lineitem
WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
    AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24;

-- 7: trade between two nations
WITH sellers AS (
    SELECT s_suppkey, n_name AS seller FROM supplier JOIN nation ON s_nationkey = n_nationkey
    WHERE n_name IN ('FRANCE', 'GERMANY')
), buyers AS (
    SELECT c_custkey, n_name AS buyer FROM customer JOIN nation ON c_nationkey = n_nationkey
    WHERE n_name IN ('FRANCE', 'GERMANY')
), shipments AS (
    SELECT seller, buyer, extract(year FROM l_shipdate) AS ship_year, l_extendedprice * (1 - l_discount) AS volume
    FROM sellers JOIN lineitem ON s_suppkey = l_suppkey JOIN orders ON o_orderkey = l_orderkey
        JOIN buyers ON c_custkey = o_custkey
    WHERE seller != buyer AND l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
)
SELECT seller, buyer, ship_year, sum(volume) AS revenue
FROM shipments GROUP BY seller, buyer, ship_year ORDER BY seller, buyer, ship_year;

-- 8: market share
WITH buyers AS (
    SELECT c_custkey FROM customer JOIN nation ON c_nationkey = n_nationkey JOIN region ON n_regionkey = r_regionkey
    WHERE r_name = 'AMERICA'
), sales AS (
    SELECT extract(year FROM o_orderdate) AS order_year, l_extendedprice * (1 - l_discount) AS volume, n_name
    FROM part JOIN lineitem ON p_partkey = l_partkey JOIN orders ON l_orderkey = o_orderkey
        JOIN buyers ON o_custkey = c_custkey JOIN supplier ON s_suppkey = l_suppkey
        JOIN nation ON s_nationkey = n_nationkey
    WHERE o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31' AND p_type = 'ECONOMY ANODIZED STEEL'
)
SELECT order_year, sum(CASE WHEN n_name = 'BRAZIL' THEN volume ELSE 0 END) / sum(volume) AS market_share
FROM sales GROUP BY order_year ORDER BY order_year;

-- 9: profit by product type
WITH sales AS (
    SELECT n_name, extract(year FROM o_orderdate) AS order_year,
        l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity AS amount
    FROM part JOIN partsupp ON p_partkey = ps_partkey JOIN supplier ON s_suppkey = ps_suppkey
        JOIN lineitem ON ps_suppkey = l_suppkey AND ps_partkey = l_partkey
        JOIN orders ON o_orderkey = l_orderkey JOIN nation ON s_nationkey = n_nationkey
    WHERE p_name LIKE '%green%'
)
SELECT n_name, order_year, sum(amount) AS profit
FROM sales GROUP BY n_name, order_year ORDER BY n_name, order_year DESC;

-- 10: returned items
SELECT c_custkey, c_name, sum(l_extendedprice * (1 - l_discount)) AS revenue, c_acctbal, n_name, c_address,
    c_phone, c_comment
FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
    JOIN nation ON c_nationkey = n_nationkey
WHERE o_orderdate >= DATE '1993-10-01' AND o_orderdate < DATE '1994-01-01' AND l_returnflag = 'R'
GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment ORDER BY revenue DESC LIMIT 20;

-- 11: important stock
WITH stock AS (
    SELECT ps_partkey, sum(ps_supplycost * ps_availqty) AS worth
    FROM partsupp JOIN supplier ON ps_suppkey = s_suppkey JOIN nation ON s_nationkey = n_nationkey
    WHERE n_name = 'GERMANY' GROUP BY ps_partkey
), total AS (SELECT sum(worth) AS all_worth FROM stock)
SELECT ps_partkey, worth FROM stock CROSS JOIN total WHERE worth * 10000 > all_worth ORDER BY worth DESC;

-- 12: shipping modes
SELECT l_shipmode,
    sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) AS high,
    sum(CASE WHEN o_orderpriority NOT IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) AS low
FROM orders JOIN lineitem ON o_orderkey = l_orderkey
WHERE l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
    AND l_receiptdate >= DATE '1994-01-01' AND l_receiptdate < DATE '1995-01-01'
GROUP BY l_shipmode ORDER BY l_shipmode;

-- 13: purchases for each buyer
WITH ordinary AS (SELECT o_custkey, o_orderkey FROM orders WHERE o_comment NOT LIKE '%special%requests%'),
counts AS (
    SELECT c_custkey, count(o_orderkey) AS purchases
    FROM customer LEFT JOIN ordinary ON c_custkey = o_custkey GROUP BY c_custkey
)
SELECT purchases, count(*) AS buyers FROM counts GROUP BY purchases ORDER BY buyers DESC, purchases DESC;

-- 14: effect of promotions
SELECT 100 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END)
    / sum(l_extendedprice * (1 - l_discount)) AS promoted
FROM lineitem JOIN part ON l_partkey = p_partkey
WHERE l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01';

-- 15: top seller
WITH revenues AS (
    SELECT l_suppkey, sum(l_extendedprice * (1 - l_discount)) AS revenue FROM lineitem
    WHERE l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1996-04-01' GROUP BY l_suppkey
), best AS (SELECT max(revenue) AS best_revenue FROM revenues)
SELECT s_suppkey, s_name, s_address, s_phone, revenue
FROM supplier JOIN revenues ON s_suppkey = l_suppkey JOIN best ON revenue = best_revenue ORDER BY s_suppkey;

-- 16: sellers of each kind of product
SELECT p_brand, p_type, p_size, count(DISTINCT ps_suppkey) AS sellers
FROM partsupp JOIN part ON p_partkey = ps_partkey
WHERE p_brand != 'Brand#45' AND p_type NOT LIKE 'MEDIUM POLISHED%' AND p_size IN (49, 14, 23, 45, 19, 3, 36, 9)
    AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%Customer%Complaints%')
GROUP BY p_brand, p_type, p_size ORDER BY sellers DESC, p_brand, p_type, p_size;

-- 17: revenue from small quantities
WITH items AS (
    SELECT p_partkey, l_quantity, l_extendedprice FROM part JOIN lineitem ON p_partkey = l_partkey
    WHERE p_brand = 'Brand#23' AND p_container = 'MED BOX'
), means AS (SELECT p_partkey AS mean_key, avg(l_quantity) AS mean_quantity FROM items GROUP BY p_partkey)
SELECT sum(l_extendedprice) / 7 AS yearly
FROM items JOIN means ON p_partkey = mean_key WHERE l_quantity * 5 < mean_quantity;

-- 18: buyers of large volumes
SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) AS quantity
FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON o_orderkey = l_orderkey
WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 300)
GROUP BY c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice ORDER BY o_totalprice DESC, o_orderdate LIMIT 100;

-- 19: discounted revenue
SELECT sum(l_extendedprice * (1 - l_discount)) AS revenue
FROM lineitem JOIN part ON p_partkey = l_partkey
WHERE l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON' AND (
    (p_brand = 'Brand#12' AND p_container IN ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG')
        AND l_quantity BETWEEN 1 AND 11 AND p_size BETWEEN 1 AND 5)
    OR (p_brand = 'Brand#23' AND p_container IN ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK')
        AND l_quantity BETWEEN 10 AND 20 AND p_size BETWEEN 1 AND 10)
    OR (p_brand = 'Brand#34' AND p_container IN ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG')
        AND l_quantity BETWEEN 20 AND 30 AND p_size BETWEEN 1 AND 15));

-- 20: sellers with stock to promote
WITH shipped AS (
    SELECT l_partkey, l_suppkey, sum(l_quantity) AS quantity FROM lineitem
    WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' GROUP BY l_partkey, l_suppkey
), overstocked AS (
    SELECT ps_suppkey
    FROM part JOIN partsupp ON p_partkey = ps_partkey JOIN shipped ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey
    WHERE p_name LIKE 'forest%' AND ps_availqty * 2 > quantity
)
SELECT s_name, s_address FROM supplier JOIN nation ON s_nationkey = n_nationkey
WHERE n_name = 'CANADA' AND s_suppkey IN (SELECT ps_suppkey FROM overstocked) ORDER BY s_name;

-- 21: sellers who alone were late
WITH late AS (SELECT l_orderkey, l_suppkey FROM lineitem WHERE l_receiptdate > l_commitdate),
shared AS (SELECT l_orderkey AS shared_key FROM lineitem GROUP BY l_orderkey HAVING min(l_suppkey) != max(l_suppkey)),
alone AS (SELECT l_orderkey AS alone_key FROM late GROUP BY l_orderkey HAVING min(l_suppkey) = max(l_suppkey))
SELECT s_name, count(*) AS waits
FROM nation JOIN supplier ON s_nationkey = n_nationkey JOIN late ON s_suppkey = l_suppkey
    JOIN orders ON o_orderkey = l_orderkey JOIN shared ON shared_key = l_orderkey JOIN alone ON alone_key = l_orderkey
WHERE o_orderstatus = 'F' AND n_name = 'SAUDI ARABIA'
GROUP BY s_name ORDER BY waits DESC, s_name LIMIT 100;

-- 22: sales opportunities
WITH candidates AS (
    SELECT substr(c_phone, 1, 2) AS country, c_acctbal, c_custkey FROM customer
    WHERE substr(c_phone, 1, 2) IN ('13', '31', '23', '29', '30', '18', '17')
), mean AS (SELECT avg(c_acctbal) AS mean_balance FROM candidates WHERE c_acctbal > 0)
SELECT country, count(*) AS buyers, sum(c_acctbal) AS balance
FROM candidates CROSS JOIN mean
WHERE c_acctbal > mean_balance AND c_custkey NOT IN (SELECT o_custkey FROM orders)
GROUP BY country ORDER BY country;
