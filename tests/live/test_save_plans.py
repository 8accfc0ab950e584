"""PostgreSQL plans a save's statements once, perhaps while every table is still small."""

ROWS_READ_TO_FIND_A_SEAT = """
from django.db import connection, transaction
from annotation.db.saving import lock_seat
from annotation.models import Member
from annotation.services.members import Invitee, invite

def rows_read():
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(idx_tup_fetch + seq_tup_read) FROM pg_stat_xact_user_tables")
        return cursor.fetchone()[0]

@transaction.atomic
def rows_to_find(member):
    before = rows_read()
    assert lock_seat(member.user_id, member.study.slug, "main")
    return rows_read() - before

annotator = Member.objects.get(pseudonym="A")
for _ in range(10):
    rows_to_find(annotator)
invite(Member.objects.get(role="coordinator"), [Invitee()] * 300)
print(rows_to_find(annotator))
"""


def test_a_save_reads_no_more_rows_once_a_crowd_has_joined(postgres_store, new_site):
    site = new_site(**postgres_store)
    site.serve("--no-worker").create_study("--calibration", "0")
    rows = site.run("shell", "--no-imports", "--command", ROWS_READ_TO_FIND_A_SEAT).stdout
    assert 0 < int(rows) < 20
