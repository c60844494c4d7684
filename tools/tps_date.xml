<tool id="tps_date" name="TPS date" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>estimates when people lived, from their genomes</description>
    <macros>
        <import>macros.xml</import>
        <xml name="test_built_in_panel">
            <conditional name="panel">
                <param name="source" value="built_in"/>
                <param name="built_in" value="test"/>
            </conditional>
        </xml>
    </macros>
    <edam_topics>
        <edam_topic>topic_3056</edam_topic>
    </edam_topics>
    <expand macro="requirements"/>
    <expand macro="runtime"/>
    <command><![CDATA[
        @LINK_GENOTYPES@
        @LINK_SAMPLES@
        #if $panel.source == 'history'
            ln -s '$panel.dataset' panel.npz &&
        #else
            ln -s '$panel.built_in.fields.path' panel.npz &&
        #end if
        @TPS@ date
        --panel panel.npz
        @GENOTYPES_OR_PROFILES@
        @SAMPLES@
        --method $advanced.method
        --out out/dates.tsv
        @FINISH@
    ]]></command>
    <inputs>
        <expand macro="genotypes_or_profiles" label="Genotypes of the samples to date"/>
        <conditional name="panel">
            <param name="source" type="select" label="Dating panel"
                   help="The dated genomes that yours are compared with. It must cover their region, and every period that they could be from.">
                <option value="built_in" selected="true">Installed on this server</option>
                <option value="history">From my history</option>
            </param>
            <when value="built_in">
                <expand macro="built_in" table="tps_panels" label="Panel"/>
            </when>
            <when value="history">
                <param name="dataset" type="data" format="npz" label="Panel" help="As from TPS calibrate."/>
            </when>
        </conditional>
        <expand macro="samples" optional="true" label="Find spots and dates to check"
                help="A table with id, lat and lon sharpens the dates. A date in it is checked against the genome, and never moves the estimate."/>
        <expand macro="advanced">
            <param argument="--method" type="select" label="Method">
                <option value="ensemble" selected="true">Ensemble (recommended)</option>
                <option value="published">As in the TPS paper</option>
            </param>
            <expand macro="snp_choice"/>
            <expand macro="columns"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="dates" title="Dates"/>
        <expand macro="report" title="Dating report"/>
    </outputs>
    <tests>
        <!-- A pbed, on a built-in panel -->
        <test expect_num_outputs="2">
            <expand macro="test_pbed" set="queries"/>
            <expand macro="test_built_in_panel"/>
            <output name="dates" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_line_matching expression="forager\tok\t([7-9]|10)\d{3}\t.*"/>
                    <has_line_matching expression="herder\tok\t[1-4]\d{3}\t.*"/>
                    <has_line_matching expression="outsider\toutside_panel\t\t.*"/>
                    <has_line_matching expression="blank\tlow_coverage\t\t.*"/>
                </assert_contents>
            </output>
            <expand macro="test_report"/>
        </test>
        <!-- Three PLINK files, on a panel from the history, by the published method -->
        <test expect_num_outputs="1">
            <expand macro="test_plink"/>
            <conditional name="panel">
                <param name="source" value="history"/>
                <param name="dataset" value="panel.npz" ftype="npz"/>
            </conditional>
            <expand macro="test_no_report">
                <param name="method" value="published"/>
            </expand>
            <output name="dates">
                <assert_contents>
                    <has_line_matching expression="forager\tok\t([7-9]|10)\d{3}\t.*"/>
                    <has_line_matching expression="id\t.*\truns_.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- Profiles, with find spots in columns that the user points out -->
        <test expect_num_outputs="1">
            <expand macro="test_profiles" set="queries"/>
            <expand macro="test_built_in_panel"/>
            <param name="samples" value="queries.csv" ftype="csv"/>
            <expand macro="test_no_report">
                <repeat name="columns">
                    <param name="meaning" value="id"/>
                    <conditional name="column">
                        <param name="by" value="number"/>
                        <param name="which" value="1"/>
                    </conditional>
                </repeat>
                <repeat name="columns">
                    <param name="meaning" value="lat"/>
                    <conditional name="column">
                        <param name="by" value="title"/>
                        <param name="which" value="Grave's y $N"/>
                    </conditional>
                </repeat>
                <repeat name="columns">
                    <param name="meaning" value="lon"/>
                    <conditional name="column">
                        <param name="by" value="number"/>
                        <param name="which" value="3"/>
                    </conditional>
                </repeat>
            </expand>
            <output name="dates">
                <assert_contents>
                    <has_line_matching expression="forager\tok\t([7-9]|10)\d{3}\t.*"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text text="Grave's x $E"/>
                <has_text text="Grave's y $N"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Estimates when each person lived, by comparing their genome with a *panel* of dated ones. A sample gets a date with
an interval, or a reason why the panel can't date it. Its result is the same alone as in any batch.

**Inputs**

@GENOTYPES_HELP@

@SAMPLES_HELP@

**Example**

Upload ``queries.bed``, ``queries.bim`` and ``queries.fam``, choose *Three PLINK files*, pick a panel and press Run.

**Reading the result**

Dates are calendar years before 1950 (cal BP). There is one row for each sample:

============================ ==========================================================================================
Column                       Meaning
============================ ==========================================================================================
``status``                   ``ok``; ``low_coverage``, too few SNPs; or ``outside_panel``, unlike every dated genome
``date_bp``                  The best estimate
``min_95_bp``, ``max_95_bp`` The 95% interval. **Quote this**, not the estimate alone
``calendar_95``              The same interval in BCE and CE
``genome_only_bp``           The estimate without the find spot
``conflict_p``               If you gave a date: a value near 0 means that the genome speaks against it
``snps_used``                The panel's SNPs at which the sample has a call
``reason``                   Why there is no date, or what to keep in mind
============================ ==========================================================================================

.. class:: warningmark

A genome dates a person only as far as ancestry changed through time, so intervals are often thousands of years wide.
Every date assumes that the person lived **within the panel's range in time**: an older or younger one may be pulled
inside it. A radiocarbon date is far more precise.
    ]]></help>
    <citations>
        <expand macro="cite_dating"/>
    </citations>
</tool>
